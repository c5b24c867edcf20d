#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <optional>

#include "absl/strings/str_format.h"
#include "ops/arrays.h"
#include "ops/dtype.h"
#include "ops/spectrum.h"
#include "ops/steps.h"
#include "ops/validate.h"
#include "plan/elementwise.h"
#include "plan/views.h"

namespace phasor::ops {

absl::StatusOr<Outputs> LowerReshape(const v1::Reshape& reshape, const Context& context) {
  PHASOR_ASSIGN_OR_RETURN(const plan::Value input, context.OnlyInput("reshape"));
  const plan::Shape asked(reshape.shape().begin(), reshape.shape().end());
  if (std::ranges::count(asked, -1) > 1) return Invalid("reshape.shape has -1 twice; use it once");
  plan::Shape shape = asked;
  const auto unknown = std::ranges::find(shape, -1);
  if (unknown != shape.end()) *unknown = 1;
  PHASOR_RETURN_IF_ERROR(CheckShape("reshape.shape", shape));
  const int64_t known = plan::ElementCount(shape);
  const bool fits =
      unknown == shape.end() ? known == input.size() : known > 0 && input.size() % known == 0;
  if (!fits) {
    return Invalid(
        "reshape.shape is %s, but the input has shape %s; make them hold %d elements each",
        plan::ToString(asked), plan::ToString(input.shape()), input.size());
  }
  if (unknown != shape.end()) *unknown = input.size() / known;
  return SingleOutput(plan::Reshape(input, shape));
}

absl::StatusOr<Outputs> LowerTranspose(const v1::Transpose& transpose, const Context& context) {
  PHASOR_ASSIGN_OR_RETURN(const plan::Value input, context.OnlyInput("transpose"));
  PHASOR_ASSIGN_OR_RETURN(plan::Axes axes,
                          ResolveAxesOrAll("transpose.axes", transpose.axes(), input.rank()));
  if (axes.size() != input.rank()) {
    return Invalid("transpose.axes has %d entries but the input has rank %d; list every axis",
                   axes.size(), input.rank());
  }
  if (transpose.axes().empty()) std::ranges::reverse(axes);
  return SingleOutput(plan::Transpose(input, axes));
}

absl::StatusOr<Outputs> LowerSlice(const v1::Slice& slice, const Context& context) {
  PHASOR_ASSIGN_OR_RETURN(const plan::Value input, context.OnlyInput("slice"));
  PHASOR_ASSIGN_OR_RETURN(const int axis, ResolveAxis("slice.axis", slice.axis(), input.rank()));
  const int64_t n = input.extent(axis);
  const int64_t step = std::clamp<int64_t>(slice.has_step() ? slice.step() : 1, -n - 1, n + 1);
  if (step == 0) return Invalid("slice.step is 0; use a positive or a negative step");
  const int64_t lowest = step > 0 ? 0 : -1;
  const int64_t highest = lowest + n;
  const auto place = [&](int64_t i) { return std::clamp(i < 0 ? i + n : i, lowest, highest); };
  const auto [first, last] = step > 0 ? std::pair(lowest, highest) : std::pair(highest, lowest);
  const int64_t start = slice.has_start() ? place(slice.start()) : first;
  const int64_t stop = slice.has_stop() ? place(slice.stop()) : last;
  const int64_t span = std::max<int64_t>(step > 0 ? stop - start : start - stop, 0);
  const int64_t count = plan::CeilDivide(span, std::abs(step));
  return SingleOutput(plan::Slice(input, axis, count == 0 ? 0 : start, count, step));
}

absl::StatusOr<Outputs> LowerTake(const v1::Take& take, const Context& context) {
  PHASOR_ASSIGN_OR_RETURN(const auto inputs, context.Bind("take", {"input", "indices"}));
  const plan::Value input = *inputs[0];
  const plan::Value indices = *inputs[1];
  PHASOR_ASSIGN_OR_RETURN(const int axis, ResolveAxis("take.axis", take.axis(), input.rank()));
  if (plan::IsComplex(indices.dtype())) {
    return Invalid("take: the indices are %s; give integers", plan::NameOf(indices.dtype()));
  }
  const int64_t n = input.extent(axis);
  if (n == 0 && indices.size() > 0) {
    return Invalid("take: axis %d is empty, so no index is in range; give it elements", axis);
  }
  const plan::Value index = CheckedIntegers(
      indices, -n, n - 1,
      absl::StrFormat("take: index $0 is out of range; use whole numbers from %d to %d", -n,
                      n - 1));
  const plan::Value from_end = plan::Apply(plan::Op::kLess, {index, context.graph.Integer(0)});
  return SingleOutput(
      plan::Take(input, axis, plan::Select(from_end, index + context.graph.Integer(n), index)));
}

absl::StatusOr<Outputs> LowerPad(const v1::Pad& pad, const Context& context) {
  PHASOR_ASSIGN_OR_RETURN(plan::Value value, context.OnlyInput("pad"));
  const int count = std::max(pad.before_size(), pad.after_size());
  const bool unequal =
      std::min(pad.before_size(), pad.after_size()) > 0 && pad.before_size() != pad.after_size();
  if (unequal || count > value.rank()) {
    return Invalid("pad.before has %d entries and pad.after %d; give both as many, at most %d",
                   pad.before_size(), pad.after_size(), value.rank());
  }
  for (int i = 0; i < count; ++i) {
    const int64_t before = pad.before().empty() ? 0 : pad.before(i);
    const int64_t after = pad.after().empty() ? 0 : pad.after(i);
    if (std::min(before, after) < 0 || std::max(before, after) > plan::kMaxElements) {
      return Invalid("pad.before[%d] is %d and pad.after[%d] is %d; use 0 to %d", i, before, i,
                     after, plan::kMaxElements);
    }
    const int axis = value.rank() - count + i;
    value = plan::Pad(value, axis, before, before + value.extent(axis) + after);
  }
  return SingleOutput(value);
}

absl::StatusOr<Outputs> LowerShift(const v1::Shift& shift, const Context& context) {
  PHASOR_ASSIGN_OR_RETURN(const plan::Value input, context.OnlyInput("shift"));
  PHASOR_ASSIGN_OR_RETURN(const plan::Axes axes,
                          ResolveAxesOrAll("shift.axes", shift.axes(), input.rank()));
  return SingleOutput(FftShift(input, axes, shift.inverse()));
}

absl::StatusOr<Outputs> LowerCast(const v1::Cast& cast, const Context& context) {
  PHASOR_ASSIGN_OR_RETURN(const plan::Value input, context.OnlyInput("cast"));
  const std::optional<plan::DType> dtype = FromProto(cast.dtype());
  if (!dtype) return UnknownChoice("cast.dtype", cast.dtype(), "a dtype, such as FLOAT32");
  return SingleOutput(plan::Cast(input, *dtype));
}

}  // namespace phasor::ops
