#ifndef PHASOR_RPC_NUMBERS_H_
#define PHASOR_RPC_NUMBERS_H_

#include <optional>

#include "absl/status/statusor.h"
#include "phasor/v1/array.pb.h"
#include "plan/array_spec.h"
#include "proto/bytes.h"

// Arrays as lists of plain numbers.
namespace phasor::rpc {

// The bytes of an array of `spec`. INVALID_ARGUMENT, beginning with the field's name, if there are
// too few or too many numbers, or if the dtype cannot hold one.
absl::StatusOr<wire::Bytes> FromNumbers(const v1::Numbers& numbers, const plan::ArraySpec& spec);

// Nothing if a double cannot hold every element exactly.
std::optional<v1::Numbers> ToNumbers(const wire::Bytes& bytes, plan::DType dtype);

}  // namespace phasor::rpc

#endif  // PHASOR_RPC_NUMBERS_H_
