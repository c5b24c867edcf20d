#include "client/load/load.h"

#include <memory>
#include <utility>

#include "base/status_macros.h"
#include "client/files/file.h"
#include "client/files/npy.h"

namespace phasor::load {

absl::StatusOr<Array> ReadArrayFile(const std::string& path) {
  PHASOR_ASSIGN_OR_RETURN(files::Array read, files::ReadNpy(path));
  const auto owner = std::make_shared<files::Array>(std::move(read));
  return Array(ArrayView(static_cast<DType>(owner->dtype), owner->shape, owner->bytes.data(),
                         static_cast<int64_t>(owner->bytes.size())),
               owner);
}

absl::StatusOr<Program> ReadProgram(const std::string& path) {
  constexpr size_t kLargest = size_t{16} << 20;
  PHASOR_ASSIGN_OR_RETURN(files::InputFile file, files::InputFile::Open(path));
  PHASOR_ASSIGN_OR_RETURN(const files::Bytes bytes, file.Read(kLargest + 1));
  if (bytes.size() > kLargest) return absl::InvalidArgumentError("a program has at most 16 MiB");
  return Program::FromJson({reinterpret_cast<const char*>(bytes.data()), bytes.size()});
}

}  // namespace phasor::load
