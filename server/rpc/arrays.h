#ifndef PHASOR_RPC_ARRAYS_H_
#define PHASOR_RPC_ARRAYS_H_

#include <string>

#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "phasor/v1/array.pb.h"
#include "plan/array_spec.h"
#include "proto/bytes.h"
#include "runtime/host_bytes.h"

// Between the protocol's arrays and the runtime's.
namespace phasor::rpc {

// Errors begin with the field's name: "dtype" or "shape".
absl::StatusOr<plan::ArraySpec> ReadSpec(v1::DType dtype, absl::Span<const int64_t> shape);

void WriteSpec(const plan::ArraySpec& spec, v1::Array& array);

// Valid while `bytes` stays unchanged and in place.
runtime::Views ViewsOf(const wire::Bytes& bytes);

// Lends the pieces to gRPC without a copy.
wire::Bytes Lend(absl::Span<const runtime::Piece> pieces);

// `status` with `prefix` before its message.
absl::Status Prefixed(const std::string& prefix, const absl::Status& status);

// An error of the ArrayStore's, said of the field `handle`.
absl::Status OfHandle(const std::string& handle, const absl::Status& status);

}  // namespace phasor::rpc

#endif  // PHASOR_RPC_ARRAYS_H_
