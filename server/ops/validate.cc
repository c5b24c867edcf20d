#include "ops/validate.h"

#include <algorithm>
#include <cmath>
#include <optional>

#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "base/status_macros.h"
#include "ops/dtype.h"
#include "plan/views.h"

namespace phasor::ops {

std::string Quote(std::string_view text) {
  constexpr size_t kMostShown = 48;
  return absl::StrCat("\"", absl::CHexEscape(std::string(text.substr(0, kMostShown))),
                      text.size() > kMostShown ? "...\"" : "\"");
}

absl::Status UnknownChoice(std::string_view field, int value, std::string_view choices) {
  return Invalid("%s is %d; use %s", field, value, choices);
}

absl::Status CheckArrayCount(std::string_view field, size_t count) {
  if (count <= kMaxArrays) return absl::OkStatus();
  return Invalid("%s has %d arrays; use at most %d", field, count, kMaxArrays);
}

absl::Status CheckFinite(std::string_view field, double value) {
  if (std::isfinite(value)) return absl::OkStatus();
  return Invalid("%s is %g; use a finite number", field, value);
}

absl::Status CheckPositive(std::string_view field, double value) {
  if (std::isfinite(value) && value > 0) return absl::OkStatus();
  return Invalid("%s is %g; use a finite number above 0", field, value);
}

absl::StatusOr<int> ResolveAxis(std::string_view field, int axis, int rank) {
  if (rank == 0) {
    return Invalid("%s: a scalar has no axis %d; give an array with at least one axis", field,
                   axis);
  }
  if (axis < -rank || axis >= rank) {
    return Invalid("%s: axis %d is out of range for an array of rank %d; use %d to %d", field, axis,
                   rank, -rank, rank - 1);
  }
  return axis < 0 ? axis + rank : axis;
}

absl::StatusOr<plan::Axes> ResolveAxes(std::string_view field, absl::Span<const int32_t> axes,
                                       int rank) {
  plan::Axes resolved;
  for (const int32_t given : axes) {
    PHASOR_ASSIGN_OR_RETURN(const int axis, ResolveAxis(field, given, rank));
    if (std::ranges::find(resolved, axis) != resolved.end()) {
      return Invalid("%s: axis %d is repeated; list each axis once", field, axis);
    }
    resolved.push_back(axis);
  }
  return resolved;
}

absl::StatusOr<plan::Axes> ResolveAxesOrAll(std::string_view field, absl::Span<const int32_t> axes,
                                            int rank) {
  if (axes.empty()) return plan::LastAxes(rank, rank);
  return ResolveAxes(field, axes, rank);
}

absl::Status CheckShape(std::string_view field, absl::Span<const int64_t> shape) {
  if (shape.size() > kMaxRank) {
    return Invalid("%s has %d axes; use at most %d", field, shape.size(), kMaxRank);
  }
  // As in NumPy, a zero excuses no other extent: strides and reductions multiply the others.
  int64_t count = 1;
  for (const int64_t extent : shape) {
    if (extent < 0) return Invalid("%s has an extent of %d; use 0 or more", field, extent);
    if (__builtin_mul_overflow(count, std::max<int64_t>(extent, 1), &count) ||
        count > plan::kMaxElements) {
      return absl::ResourceExhaustedError(absl::StrFormat(
          "%s: shape %s is too large; an array may have at most %d elements", field,
          plan::ToString(plan::Shape(shape.begin(), shape.end())), plan::kMaxElements));
    }
  }
  return absl::OkStatus();
}

absl::StatusOr<plan::DType> ResolvePrecision(std::string_view field, v1::DType dtype,
                                             plan::DType fallback) {
  if (dtype == v1::DTYPE_UNSPECIFIED) return plan::ComplexOf(fallback);
  const std::optional<plan::DType> asked = FromProto(dtype);
  if (asked && plan::IsInexact(*asked)) return plan::ComplexOf(*asked);
  return Invalid("%s is %s; use float32, complex64, float64 or complex128", field,
                 asked ? std::string(plan::NameOf(*asked)) : absl::StrCat(static_cast<int>(dtype)));
}

absl::StatusOr<plan::Shape> BroadcastTogether(std::string_view what, const plan::Shape& a,
                                              const plan::Shape& b) {
  std::optional<plan::Shape> shape = plan::BroadcastShapes(a, b);
  if (!shape) {
    return Invalid(
        "%s have shapes %s and %s, which do not broadcast; counting from the end, make their "
        "extents equal or 1",
        what, plan::ToString(a), plan::ToString(b));
  }
  PHASOR_RETURN_IF_ERROR(CheckShape(what, *shape));
  return *std::move(shape);
}

}  // namespace phasor::ops
