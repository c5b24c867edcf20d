#ifndef PHASOR_CUDA_COMPILER_H_
#define PHASOR_CUDA_COMPILER_H_

#include <string>
#include <vector>

#include "absl/status/statusor.h"

namespace phasor::cuda {

struct Header {
  const char* name;
  const char* text;
};

// The headers of math/ and cuda/kernels/, as they were when the binary was built.
std::vector<Header> EmbeddedHeaders();

// Compiles CUDA C++ that includes only those, for a compute capability such as 90, to an image
// that the driver can load. Needs no GPU. Thread-safe, and takes a tenth of a second or more.
absl::StatusOr<std::string> CompileKernel(const std::string& source, int capability);

}  // namespace phasor::cuda

#endif  // PHASOR_CUDA_COMPILER_H_
