#include "cuda/compiler.h"

#include <nvrtc.h>

#include <algorithm>
#include <array>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/str_cat.h"

namespace phasor::cuda {
namespace {

bool NvrtcKnows(int capability) {
  int count = 0;
  nvrtcGetNumSupportedArchs(&count);
  std::vector<int> known(count);
  nvrtcGetSupportedArchs(known.data());
  return std::ranges::find(known, capability) != known.end();
}

std::string ReadProduct(nvrtcProgram program, nvrtcResult (*get_size)(nvrtcProgram, size_t*),
                        nvrtcResult (*get)(nvrtcProgram, char*)) {
  size_t size = 0;
  get_size(program, &size);
  std::string product(size, '\0');
  get(program, product.data());
  return product;
}

}  // namespace

absl::StatusOr<std::string> CompileKernel(const std::string& source, int capability) {
  std::vector<const char*> names;
  std::vector<const char*> texts;
  for (const Header& header : EmbeddedHeaders()) {
    names.push_back(header.name);
    texts.push_back(header.text);
  }
  nvrtcProgram program = nullptr;
  nvrtcResult result =
      nvrtcCreateProgram(&program, source.c_str(), "kernel.cu", static_cast<int>(names.size()),
                         texts.data(), names.data());
  if (result != NVRTC_SUCCESS) return absl::InternalError(nvrtcGetErrorString(result));
  const absl::Cleanup destroy = [&] { nvrtcDestroyProgram(&program); };

  // A GPU that is newer than NVRTC gets PTX, which its driver finishes.
  const bool native = NvrtcKnows(capability);
  const std::string target = native ? absl::StrCat("-arch=sm_", capability) : "-arch=compute_75";
  const std::array options = {target.c_str(), "-std=c++20", "-default-device", "-minimal"};
  result = nvrtcCompileProgram(program, options.size(), options.data());
  if (result != NVRTC_SUCCESS) {
    return absl::InternalError(
        absl::StrCat(nvrtcGetErrorString(result), ": ",
                     ReadProduct(program, nvrtcGetProgramLogSize, nvrtcGetProgramLog)));
  }
  return native ? ReadProduct(program, nvrtcGetCUBINSize, nvrtcGetCUBIN)
                : ReadProduct(program, nvrtcGetPTXSize, nvrtcGetPTX);
}

}  // namespace phasor::cuda
