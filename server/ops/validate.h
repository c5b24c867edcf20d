#ifndef PHASOR_OPS_VALIDATE_H_
#define PHASOR_OPS_VALIDATE_H_

#include <cstdint>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "absl/strings/str_format.h"
#include "absl/types/span.h"
#include "phasor/v1/array.pb.h"
#include "plan/array_spec.h"

// Checks of a request's fields. Each takes the field's full name, such as "fft.axes", and fails
// with INVALID_ARGUMENT unless it says otherwise.
namespace phasor::ops {

// The most axes that an array of a request, or any step's result, may have.
inline constexpr int kMaxRank = 32;

// The most inputs of a call or a step, and the most outputs of a program.
inline constexpr int kMaxArrays = 256;

template <typename... Args>
absl::Status Invalid(const absl::FormatSpec<Args...>& format, const Args&... args) {
  return absl::InvalidArgumentError(absl::StrFormat(format, args...));
}

// A caller's text, safe to echo: in quotes, escaped to printable ASCII, and cut short if long.
std::string Quote(std::string_view text);

// The error for a number that an enum does not define. `choices` lists what it does.
absl::Status UnknownChoice(std::string_view field, int value, std::string_view choices);

absl::Status CheckArrayCount(std::string_view field, size_t count);

absl::Status CheckFinite(std::string_view field, double value);
absl::Status CheckPositive(std::string_view field, double value);  // And finite.

// Counts an axis from 0, where a negative one counts from the end.
absl::StatusOr<int> ResolveAxis(std::string_view field, int axis, int rank);

// The same for distinct axes, in the order given.
absl::StatusOr<plan::Axes> ResolveAxes(std::string_view field, absl::Span<const int32_t> axes,
                                       int rank);

// The same, or every axis in rising order if none is given.
absl::StatusOr<plan::Axes> ResolveAxesOrAll(std::string_view field, absl::Span<const int32_t> axes,
                                            int rank);

// Accepts up to kMaxRank extents, none negative. RESOURCE_EXHAUSTED if the product of those that
// are not zero is above plan::kMaxElements.
absl::Status CheckShape(std::string_view field, absl::Span<const int64_t> shape);

// The precision that a `dtype` field asks for, as kComplex64 or kComplex128. If it is unset,
// single precision for a `fallback` of float32 or complex64, and double for any other.
absl::StatusOr<plan::DType> ResolvePrecision(std::string_view field, v1::DType dtype,
                                             plan::DType fallback);

// NumPy's broadcast of two shapes. `what` names their arrays, as in "matrix2: a and b".
absl::StatusOr<plan::Shape> BroadcastTogether(std::string_view what, const plan::Shape& a,
                                              const plan::Shape& b);

}  // namespace phasor::ops

#endif  // PHASOR_OPS_VALIDATE_H_
