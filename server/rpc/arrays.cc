#include "rpc/arrays.h"

#include <optional>

#include "absl/strings/str_cat.h"
#include "base/status_macros.h"
#include "ops/dtype.h"
#include "ops/validate.h"

namespace phasor::rpc {

absl::StatusOr<plan::ArraySpec> ReadSpec(v1::DType dtype, absl::Span<const int64_t> shape) {
  const std::optional<plan::DType> known = ops::FromProto(dtype);
  if (!known) {
    return ops::UnknownChoice(
        "dtype", dtype, "BOOL, UINT8, INT32, INT64, FLOAT32, FLOAT64, COMPLEX64 or COMPLEX128");
  }
  PHASOR_RETURN_IF_ERROR(ops::CheckShape("shape", shape));
  return plan::ArraySpec{*known, {shape.begin(), shape.end()}};
}

void WriteSpec(const plan::ArraySpec& spec, v1::Array& array) {
  array.set_dtype(ops::ToProto(spec.dtype));
  array.mutable_shape()->Add(spec.shape.begin(), spec.shape.end());
}

runtime::Views ViewsOf(const wire::Bytes& bytes) {
  runtime::Views views;
  for (const grpc::Slice& slice : bytes.slices()) {
    views.emplace_back(reinterpret_cast<const std::byte*>(slice.begin()), slice.size());
  }
  return views;
}

wire::Bytes Lend(absl::Span<const runtime::Piece> pieces) {
  wire::Bytes all;
  for (const auto& [data, size] : pieces) {
    const wire::Bytes lent = wire::Bytes::Share(data.get(), size, data);
    for (const grpc::Slice& slice : lent.slices()) all.Append(slice);
  }
  return all;
}

absl::Status Prefixed(const std::string& prefix, const absl::Status& status) {
  return {status.code(), absl::StrCat(prefix, status.message())};
}

absl::Status OfHandle(const std::string& handle, const absl::Status& status) {
  return Prefixed(absl::StrCat("handle is ", ops::Quote(handle), ", but "), status);
}

}  // namespace phasor::rpc
