#include "plan/transform_rewriter.h"

#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

#include "plan/digit_dft.h"
#include "plan/elementwise.h"
#include "plan/transforms.h"
#include "plan/views.h"

namespace phasor::plan {
namespace {

// A strided tile is best this wide.
constexpr int64_t kCacheLineBytes = 128;

// Requires sorted axes.
bool IsSimple(Value value, const Axes& axes) {
  const bool neighbours = axes.back() - axes.front() + 1 == std::ssize(axes);
  return axes.size() <= 3 && neighbours &&
         (ExtentsIn(value, 0, axes.front()) == 1 || IsContiguous(value, axes.back()));
}

Value AddPass(Value value, node::Pass pass) {
  return value.graph().Add({std::move(pass), value.node().spec, {value.id()}});
}

Value LibraryDft(Value value, int axis, Direction direction) {
  if (IsSimple(value, {axis})) return Dft(value, {axis}, direction);
  Axes order = LastAxes(value.rank(), value.rank());
  std::swap(order[axis], order.back());
  return Transpose(Dft(Transpose(value, order), {value.rank() - 1}, direction), order);
}

// The axis of the pass that `value` follows from elementwise, which the next pass could join.
std::optional<int> AxisOfLastPass(Value value) {
  constexpr int kMostNodes = 64;
  std::vector<int> pending = {value.id()};
  for (size_t next = 0; next < pending.size() && next < kMostNodes; ++next) {
    const Node& node = value.graph().nodes()[pending[next]];
    if (node.spec.shape != value.shape()) continue;
    if (const auto* pass = node.As<node::Pass>()) return pass->axis;
    if (node.Is<node::Apply>())
      pending.insert(pending.end(), node.operands.begin(), node.operands.end());
  }
  return std::nullopt;
}

Value IsEven(Value index) { return Apply(Op::kEqual, {index % 2, index.graph().Integer(0)}); }

// x[2j] + i x[2j + 1] along an axis of even extent.
Value PackPairs(Value real, int axis) {
  if (axis == real.rank() - 1 && real.node().Is<node::Input>()) return Bitcast(real);
  const int64_t count = real.extent(axis) / 2;
  return Apply(Op::kMakeComplex, {Slice(real, axis, 0, count, 2), Slice(real, axis, 1, count, 2)});
}

Value UnpackPairs(Value packed, int axis) {
  if (axis == packed.rank() - 1) return Bitcast(packed);
  const Value index = IotaAlong(packed, axis, 2 * packed.extent(axis));
  const Value pair = Take(packed, axis, Reshape(index, {index.size()}) / 2);
  return Select(IsEven(index), Apply(Op::kReal, {pair}), Apply(Op::kImag, {pair}));
}

// exp(sign 2 pi i k / length) for k < count.
Value HalfTwiddles(Value like, int axis, int64_t count, int64_t length, double sign) {
  const Value k = Cast(IotaAlong(like, axis, count), DType::kFloat64);
  return UnitPhasor(k / (sign * static_cast<double>(length)), like.dtype());
}

}  // namespace

Value TransformRewriter::Rewrite(const Node& transform, Value input, bool alone) {
  if (const auto* full = transform.As<node::RealToFullDft>()) return RealToFull(input, full->axes);
  if (!rules_.simple_transforms_only) return input.graph().Add(transform);
  if (const auto* kronecker = transform.As<node::Kronecker>()) {
    return KroneckerPasses(input, *kronecker);
  }
  const auto& dft = std::get<node::Dft>(transform.action);
  if (dft.kind == DftKind::kRealToHalf) return RealToHalf(input, dft.axes, alone);
  if (dft.kind == DftKind::kComplex) return Complex(input, dft.axes, dft.direction, alone);
  return HalfToReal(input, dft.axes[0], transform.spec.shape[dft.axes[0]]);
}

Value TransformRewriter::AlongAxis(Value value, int axis, Direction direction, int64_t count) {
  const int64_t length = value.extent(axis);
  if (length == 1) return value;
  const auto by_digits = [&](int64_t points) {
    const auto short_dft = [this](Value split, int digit, Direction way) {
      return AlongAxis(split, digit, way, split.extent(digit));
    };
    return DigitDft(router_.DigitsOf(value, axis, points), short_dft, twiddles_);
  };
  switch (router_.RouteOf(value, axis)) {
    case DftRoute::kLibrary:
      return Slice(LibraryDft(value, axis, direction), axis, 0, count);
    case DftRoute::kTile:
      return Slice(AddPass(value, {axis, {}, direction}), axis, 0, count);
    case DftRoute::kDigits:
      return Slice(by_digits(length).Transform(value, axis, direction), axis, 0, count);
    case DftRoute::kChirp:
      break;
  }
  const Chirp::Spec spec = {length, count, value.dtype(), direction};
  const DigitDft dft = by_digits(spec.Padded());
  const auto chirp = chirps_.try_emplace({spec, dft.digits()}, value.graph(), spec, dft).first;
  return chirp->second.Transform(value, axis);
}

Value TransformRewriter::Complex(Value value, Axes axes, Direction direction, bool alone) {
  if (axes.empty()) return value;
  std::ranges::sort(axes);
  if (router_.SuitsLibrary(value, axes, alone) && IsSimple(value, axes)) {
    return Dft(value, axes, direction);
  }

  // The contiguous axis goes last, where a narrow result is cheapest to write.
  if (const std::optional<int> joinable = AxisOfLastPass(value)) {
    std::stable_partition(axes.begin(), axes.end(), [&](int axis) { return axis == joinable; });
  }
  for (const int axis : axes) value = AlongAxis(value, axis, direction, value.extent(axis));
  return value;
}

Value TransformRewriter::RealToHalf(Value value, Axes axes, bool alone) {
  const int axis = axes.back();
  axes.pop_back();
  const int64_t length = value.extent(axis);
  const int64_t half = length / 2;
  if (alone && router_.SuitsRealLibrary(value, axis)) {
    value = RealToHalfDft(value, {axis});
  } else if (length % 2 != 0 || router_.FitsTile(value, axis)) {
    value = AlongAxis(Cast(value, ComplexOf(value.dtype())), axis, Direction::kForward, half + 1);
  } else {
    // Even and odd samples share a transform of half the length.
    const Value packed = Complex(PackPairs(value, axis), {axis}, Direction::kForward);
    const auto [even, odd] = SeparateSpectra(packed, {axis});
    const Value k = value.graph().Iota(half + 1) % value.graph().Integer(half);
    value =
        Take(even, axis, k) + Take(odd, axis, k) * HalfTwiddles(packed, axis, half + 1, length, -1);
  }
  return Complex(value, std::move(axes), Direction::kForward);
}

Value TransformRewriter::HalfToReal(Value half, int axis, int64_t length) {
  const Value full = Mirror(half, {axis}, length);
  if (length % 2 != 0 || router_.FitsTile(full, axis)) {
    return Apply(Op::kReal, {Complex(full, {axis}, Direction::kInverse)});
  }
  const int64_t count = length / 2;
  const Value low = Slice(half, axis, 0, count);
  const Value high = conj(Slice(half, axis, count, count, -1));
  const Value odd = (low - high) * HalfTwiddles(half, axis, count, length, 1);
  const Value packed = low + high + odd * half.graph().Constant({0, 1}, half.dtype());
  return UnpackPairs(Complex(packed, {axis}, Direction::kInverse), axis);
}

Value TransformRewriter::RealToFull(Value value, Axes axes) {
  const int last = axes.back();
  const int64_t length = value.extent(last);
  if (!rules_.simple_transforms_only) return Mirror(RealToHalfDft(value, axes), axes, length);
  if (axes.size() == 1 && (length % 2 != 0 || router_.FitsTile(value, last))) {
    return Complex(Cast(value, ComplexOf(value.dtype())), axes, Direction::kForward);
  }
  if (axes.size() == 1 || length % 2 != 0) return Mirror(RealToHalf(value, axes), axes, length);

  // Neighbouring lines of the one array share the transform over the other axes. Half of the rows
  // then go through the last axis, and each gives its mirror row too.
  axes.pop_back();
  const Value packed = Complex(PackPairs(value, last), axes, Direction::kForward);
  const auto [even, odd] =
      SeparateSpectra(Take(packed, last, value.graph().Iota(length) / 2), axes);
  const int halved = axes.back();
  const int64_t rows = value.extent(halved);
  Value spectrum = Select(IsEven(IotaAlong(value, last, length)), even, odd);
  spectrum = Complex(Slice(spectrum, halved, 0, rows / 2 + 1), {last}, Direction::kForward);
  axes.insert(axes.begin(), last);
  return Mirror(spectrum, std::move(axes), rows);
}

Value TransformRewriter::KroneckerPasses(Value value, const node::Kronecker& kronecker) const {
  const int64_t tile_bytes = std::min(rules_.tile_bytes, kRoomyTileBytes);
  std::vector<Radices> passes = {
      GroupDigits(kronecker.radices, tile_bytes / SizeOf(value.dtype())).front()};

  // The strided passes are as few as can be, and then as short as that allows.
  const Radices high(kronecker.radices.begin(), kronecker.radices.end() - passes[0].size());
  const size_t fewest = GroupDigits(high, tile_bytes / kCacheLineBytes).size();
  int64_t limit = kMaxKroneckerRadix;
  while (GroupDigits(high, limit).size() > fewest) ++limit;
  for (Radices& pass : GroupDigits(high, limit)) passes.push_back(std::move(pass));

  const Shape shape = value.shape();
  int64_t inner = 1;
  for (Radices& radices : passes) {
    const int64_t length = Product(radices);
    value = Reshape(value, {value.size() / (length * inner), length, inner});
    value = AddPass(value, {1, std::move(radices), kronecker.direction});
    inner *= length;
  }
  return Reshape(value, shape);
}

}  // namespace phasor::plan
