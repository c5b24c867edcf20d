#include "client/files/npy.h"

#include <utility>

#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "base/status_macros.h"
#include "client/files/npy_elements.h"
#include "client/files/npy_header.h"

namespace phasor::files {
namespace {

absl::StatusOr<Bytes> ReadElements(InputFile& file, const NpyHeader& header) {
  PHASOR_ASSIGN_OR_RETURN(const int64_t size, ByteCount(header.shape, header.type.size));
  PHASOR_ASSIGN_OR_RETURN(Bytes bytes, file.Read(size));
  if (bytes.size() < size) {
    return absl::InvalidArgumentError(
        absl::StrFormat("truncated: shape (%s) needs %d bytes of data, but only %d are there",
                        absl::StrJoin(header.shape, ", "), size, bytes.size()));
  }
  PHASOR_ASSIGN_OR_RETURN(const Bytes extra, file.Read(1));
  if (extra.size() > 0) {
    return absl::InvalidArgumentError(absl::StrFormat(
        "more follows the %d bytes of data that shape (%s) needs; save one array to a file", size,
        absl::StrJoin(header.shape, ", ")));
  }
  return bytes;
}

absl::StatusOr<Array> ReadArray(const std::string& path) {
  PHASOR_ASSIGN_OR_RETURN(InputFile file, InputFile::Open(path));
  PHASOR_ASSIGN_OR_RETURN(const NpyHeader header, ReadNpyHeader(file));
  PHASOR_RETURN_IF_ERROR(ByteCount(header.shape, ElementSize(header.type.dtype)).status());
  PHASOR_ASSIGN_OR_RETURN(Bytes stored, ReadElements(file, header));
  PHASOR_ASSIGN_OR_RETURN(Bytes bytes, DecodeNpyElements(header, std::move(stored)));
  return Array{header.type.dtype, header.shape, std::move(bytes)};
}

}  // namespace

absl::StatusOr<Array> ReadNpy(const std::string& path) {
  absl::StatusOr<Array> array = ReadArray(path);
  if (!array.ok()) return AboutFile(path, array.status());
  return array;
}

absl::Status WriteNpy(OutputFile& file, const ArrayView& array) {
  PHASOR_RETURN_IF_ERROR(AboutFile(file.path(), Validate(array)));
  const std::string header = FormatNpyHeader(array);
  PHASOR_RETURN_IF_ERROR(
      file.Write({reinterpret_cast<const std::byte*>(header.data()), header.size()}));
  return file.Write(array.bytes);
}

}  // namespace phasor::files
