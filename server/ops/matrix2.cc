#include "phasor/matrix2.h"

#include <algorithm>
#include <array>
#include <optional>

#include "ops/arrays.h"
#include "ops/matrix2_inverse.h"
#include "ops/operations.h"
#include "plan/elementwise.h"
#include "plan/views.h"

namespace phasor::ops {
namespace {

using MatrixInputs = std::array<std::optional<plan::Value>, 3>;
constexpr std::array<std::string_view, 3> kMatrixNames = {"a", "b", "c"};

Vector2<plan::Value> SplitVectors(plan::Value array) {
  return {plan::At(array, array.rank() - 1, 0), plan::At(array, array.rank() - 1, 1)};
}

MatrixValue SplitMatrices(plan::Value array, bool adjoint = false) {
  const Vector2<plan::Value> top = SplitVectors(plan::At(array, array.rank() - 2, 0));
  const Vector2<plan::Value> bottom = SplitVectors(plan::At(array, array.rank() - 2, 1));
  const MatrixValue m = {top.v0, top.v1, bottom.v0, bottom.v1};
  return adjoint ? Adjoint(m) : m;
}

plan::Value JoinMatrices(const MatrixValue& m) {
  plan::Shape shape = m.m00.shape();
  shape.insert(shape.end(), {2, 2});
  return plan::Reshape(plan::Stack({m.m00, m.m01, m.m10, m.m11}, m.m00.rank()), shape);
}

absl::StatusOr<MatrixInputs> BindMatrices(const v1::Matrix2& request, const Context& context) {
  size_t most = 1;
  switch (request.operation()) {
    case v1::Matrix2::SANDWICH:
      most = 3;
      break;
    case v1::Matrix2::PRODUCT:
    case v1::Matrix2::APPLY:
      most = 2;
      break;
    case v1::Matrix2::DETERMINANT:
    case v1::Matrix2::TRACE:
    case v1::Matrix2::INVERSE:
    case v1::Matrix2::CHAIN:
      break;
    default:
      return UnknownChoice("matrix2.operation", request.operation(),
                           "PRODUCT, SANDWICH, APPLY, DETERMINANT, TRACE, INVERSE or CHAIN");
  }
  if (request.adjoint_b() && (most == 1 || request.operation() == v1::Matrix2::APPLY)) {
    return Invalid("matrix2.adjoint_b is set, but only PRODUCT and SANDWICH have a matrix b");
  }
  if (request.has_axis() && request.operation() != v1::Matrix2::CHAIN) {
    return Invalid("matrix2.axis is %d, but only CHAIN has an axis; drop it", request.axis());
  }
  MatrixInputs inputs;
  PHASOR_RETURN_IF_ERROR(context.BindInto("matrix2", {kMatrixNames.data(), most},
                                          std::min<size_t>(most, 2), {inputs.data(), most}));
  return inputs;
}

absl::Status CheckMatrixShapes(const MatrixInputs& inputs, bool b_holds_vectors) {
  plan::Shape batch;
  for (size_t i = 0; i < inputs.size() && inputs[i]; ++i) {
    plan::Shape shape = inputs[i]->shape();
    const int core = i == 1 && b_holds_vectors ? 1 : 2;
    if (shape.size() < core || std::count(shape.end() - core, shape.end(), 2) != core) {
      return Invalid("matrix2: %s has shape %s; give %s", kMatrixNames[i], plan::ToString(shape),
                     core == 1 ? "vectors [..., 2]" : "matrices [..., 2, 2]");
    }
    shape.resize(shape.size() - core);
    PHASOR_ASSIGN_OR_RETURN(batch, BroadcastTogether("matrix2: the leading axes", batch, shape));
  }
  return absl::OkStatus();
}

// Brings all to one precision. Real matrices stay real, and so cost less.
absl::Status MatchPrecision(v1::DType asked, MatrixInputs& inputs) {
  const bool all_single = std::ranges::all_of(
      inputs, [](const auto& input) { return !input || plan::IsSingle(input->dtype()); });
  PHASOR_ASSIGN_OR_RETURN(
      const plan::DType precision,
      ResolvePrecision("matrix2.dtype", asked,
                       all_single ? plan::DType::kFloat32 : plan::DType::kFloat64));
  for (std::optional<plan::Value>& input : inputs) {
    if (input) input = InPrecision(*input, precision);
  }
  return absl::OkStatus();
}

MatrixValue IdentityMatrices(plan::Graph& graph, const plan::ArraySpec& element) {
  const plan::Value zero = graph.Zeros(element);
  const plan::Value one = zero + 1.0;
  return {one, zero, zero, one};
}

// Multiplies neighbours level by level, so that the depth and the rounding error grow slowly.
MatrixValue ChainProduct(MatrixValue chain, int axis) {
  const auto at = [&](int64_t index) {
    return MapElements(chain, [&](plan::Value x) { return plan::At(x, axis, index); });
  };
  std::optional<MatrixValue> tail;  // The product of those that were left without a neighbour.
  for (int64_t count = chain.m00.extent(axis); count > 1; count /= 2) {
    if (count % 2 == 1) tail = tail ? at(count - 1) * *tail : at(count - 1);
    const auto every_other = [&](int64_t first) {
      return MapElements(chain,
                         [&](plan::Value x) { return plan::Slice(x, axis, first, count / 2, 2); });
    };
    const MatrixValue left = every_other(0);
    chain = left * every_other(1);
    if (count / 2 > 1) chain = SplitMatrices(plan::Materialize(JoinMatrices(chain)));
  }
  return tail ? at(0) * *tail : at(0);
}

absl::StatusOr<Outputs> LowerChain(const v1::Matrix2& request, const MatrixValue& a) {
  plan::Shape batch = a.m00.shape();
  const int rank = a.m00.rank() + 2;
  if (batch.empty()) return Invalid("matrix2: a is one matrix; for CHAIN give [..., n, 2, 2]");
  PHASOR_ASSIGN_OR_RETURN(
      const int axis, ResolveAxis("matrix2.axis", request.has_axis() ? request.axis() : -3, rank));
  if (axis >= rank - 2) {
    return Invalid("matrix2.axis is %d, an axis of the matrices themselves; use 0 to %d",
                   request.axis(), rank - 3);
  }
  if (batch[axis] > 0) return SingleOutput(JoinMatrices(ChainProduct(a, axis)));
  batch.erase(batch.begin() + axis);
  return SingleOutput(JoinMatrices(IdentityMatrices(a.m00.graph(), {a.m00.dtype(), batch})));
}

}  // namespace

absl::StatusOr<Outputs> LowerMatrix2(const v1::Matrix2& request, const Context& context) {
  PHASOR_ASSIGN_OR_RETURN(MatrixInputs inputs, BindMatrices(request, context));
  PHASOR_RETURN_IF_ERROR(CheckMatrixShapes(inputs, request.operation() == v1::Matrix2::APPLY));
  PHASOR_RETURN_IF_ERROR(MatchPrecision(request.dtype(), inputs));
  const MatrixValue a = SplitMatrices(*inputs[0], request.adjoint_a());
  switch (request.operation()) {
    case v1::Matrix2::PRODUCT:
      return SingleOutput(JoinMatrices(a * SplitMatrices(*inputs[1], request.adjoint_b())));
    case v1::Matrix2::SANDWICH: {
      const MatrixValue b = SplitMatrices(*inputs[1], request.adjoint_b());
      return SingleOutput(JoinMatrices(Sandwich(a, b, inputs[2] ? SplitMatrices(*inputs[2]) : a)));
    }
    case v1::Matrix2::APPLY: {
      const Vector2<plan::Value> v = a * SplitVectors(*inputs[1]);
      return SingleOutput(plan::Stack({v.v0, v.v1}, v.v0.rank()));
    }
    case v1::Matrix2::DETERMINANT:
      return SingleOutput(SafeDeterminant(a));
    case v1::Matrix2::TRACE:
      return SingleOutput(Trace(a));
    case v1::Matrix2::INVERSE: {
      const auto [inverse, singular] = SafeInverse(a);
      return Outputs{{"output", JoinMatrices(inverse)}, {"singular", singular}};
    }
    default:
      return LowerChain(request, a);
  }
}

}  // namespace phasor::ops
