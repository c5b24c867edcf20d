// Finds roots of sin z = 2 by Newton's method, in a kernel that uses <phasor/complex.h>, and
// checks them on the host with the same header.

#include <phasor/complex.h>

#include <cstdio>
#include <cstdlib>

using Complex = phasor::Complex<float>;

__global__ void FindRoots(Complex* roots) {
  Complex z(1.0F + 6.0F * threadIdx.x, 1.0F);
  for (int step = 0; step < 20; ++step) z -= (sin(z) - 2) / cos(z);
  roots[threadIdx.x] = z;
}

void Check(cudaError_t error) {
  if (error == cudaSuccess) return;
  std::fprintf(stderr, "CUDA: %s\n", cudaGetErrorString(error));
  std::exit(EXIT_FAILURE);
}

int main() {
  constexpr int kCount = 4;
  Complex* roots = nullptr;
  Check(cudaMallocManaged(&roots, kCount * sizeof(Complex)));
  FindRoots<<<1, kCount>>>(roots);
  Check(cudaGetLastError());
  Check(cudaDeviceSynchronize());

  bool right = true;
  for (int i = 0; i < kCount; ++i) {
    const float residual = abs(sin(roots[i]) - 2);
    std::printf("z = %9.6f%+.6fi   |sin z - 2| = %.1e\n", roots[i].real(), roots[i].imag(),
                residual);
    right = right && residual < 1e-5F;
  }
  Check(cudaFree(roots));
  return right ? EXIT_SUCCESS : EXIT_FAILURE;
}
