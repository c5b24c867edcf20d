#include <thrust/complex.h>

#include <chrono>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <cuda/std/complex>
#include <memory>
#include <type_traits>

#include "accuracy/gpu.h"

namespace phasor::accuracy {
namespace {

constexpr int kBlockSize = 256;
constexpr int kPerThread = 4;

void Check(cudaError_t error) {
  if (error == cudaSuccess) return;
  std::fprintf(stderr, "CUDA: %s\n", cudaGetErrorString(error));
  std::quick_exit(EXIT_FAILURE);
}

template <typename E>
auto Allocate(size_t count) {
  E* pointer = nullptr;
  Check(cudaMalloc(&pointer, count * sizeof(E)));
  return std::unique_ptr<E, decltype(&cudaFree)>(pointer, &cudaFree);
}

// Sets out[i] = apply(z[i * stride], w[i * stride]), computed in the library's type C.
template <typename C, typename F, typename T>
__global__ void Map(const Complex<T>* z, const Complex<T>* w, int stride, Complex<T>* out,
                    int count) {
  const int first = blockIdx.x * kBlockSize * kPerThread + threadIdx.x;
  Operands<T> operands[kPerThread];
#pragma unroll
  for (int j = 0; j < kPerThread; ++j) {
    const int i = ::min(first + j * kBlockSize, count - 1) * stride;
    operands[j] = {z[i], w[i]};
  }
#pragma unroll
  for (int j = 0; j < kPerThread; ++j) {
    const auto [a, b] = operands[j];
    const C result = F()(C(a.real(), a.imag()), C(b.real(), b.imag()));
    if (first + j * kBlockSize < count)
      out[first + j * kBlockSize] = {result.real(), result.imag()};
  }
}

__global__ void Scatter(float* values) {
  const unsigned i = blockIdx.x * kBlockSize + threadIdx.x;
  const unsigned hash = (i * 2654435761U ^ i >> 7) * 2246822519U;
  values[i] = static_cast<int>(hash) * 0x1p-29F;
}

// Returns false if the library lacks the function.
template <typename T>
bool Launch(Library library, Function function, const Complex<T>* z, const Complex<T>* w,
            int stride, Complex<T>* out, int count) {
  bool launched = false;
  const auto launch = [&]<typename C, typename F>(C, F) {
    if constexpr (std::is_invocable_v<F, C, C>) {
      const int blocks = (count - 1) / (kBlockSize * kPerThread) + 1;
      Map<C, F><<<blocks, kBlockSize>>>(z, w, stride, out, count);
      launched = true;
    }
  };
  Visit(function, [&](auto apply) {
    if (library == Library::kPhasor) launch(Complex<T>(), apply);
    if (library == Library::kCudaStd) launch(cuda::std::complex<T>(), apply);
    if (library == Library::kThrust) launch(thrust::complex<T>(), apply);
  });
  Check(cudaGetLastError());
  return launched;
}

}  // namespace

bool HasGpu() {
  int count = 0;
  return cudaGetDeviceCount(&count) == cudaSuccess && count > 0;
}

template <typename T>
std::vector<Complex<T>> RunOnGpu(Library library, Function function,
                                 std::span<const Operands<T>> samples) {
  const auto in = Allocate<Complex<T>>(2 * samples.size());
  const auto out = Allocate<Complex<T>>(samples.size());
  Check(cudaMemcpy(in.get(), samples.data(), samples.size_bytes(), cudaMemcpyDefault));
  if (!Launch(library, function, in.get(), in.get() + 1, 2, out.get(), samples.size())) return {};
  std::vector<Complex<T>> results(samples.size());
  Check(cudaMemcpy(results.data(), out.get(), samples.size_bytes() / 2, cudaMemcpyDefault));
  return results;
}

template std::vector<Complex<float>> RunOnGpu(Library, Function, std::span<const Operands<float>>);
template std::vector<Complex<double>> RunOnGpu(Library, Function,
                                               std::span<const Operands<double>>);

double TimeOnGpu(Library library, Function function) {
  constexpr int kCount = 1 << 26;
  constexpr int kRounds = 10;
  const auto memory = Allocate<Complex<float>>(3 * kCount);
  Complex<float>* const z = memory.get();
  Scatter<<<4 * kCount / kBlockSize, kBlockSize>>>(reinterpret_cast<float*>(z));
  const auto run = [&] {
    return Launch(library, function, z, z + kCount, 1, z + 2 * kCount, kCount);
  };
  if (!run()) return NAN;
  Check(cudaDeviceSynchronize());
  const auto start = std::chrono::steady_clock::now();
  for (int round = 0; round < kRounds; ++round) run();
  Check(cudaDeviceSynchronize());
  const auto elapsed = std::chrono::steady_clock::now() - start;
  return std::chrono::duration<double, std::milli>(elapsed).count() / kRounds;
}

}  // namespace phasor::accuracy
