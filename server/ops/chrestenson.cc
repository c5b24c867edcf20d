#include <cstdint>

#include "absl/strings/str_format.h"
#include "ops/arrays.h"
#include "ops/exact_spectrum.h"
#include "ops/operations.h"
#include "ops/spectrum.h"
#include "ops/spectrum_order.h"
#include "plan/elementwise.h"
#include "plan/transforms.h"
#include "plan/views.h"

namespace phasor::ops {
namespace {

// How a request reads the last axis.
struct Digits {
  plan::Radices radices;  // Empty for a length of 1.
  int common_radix = 0;   // 0 if they differ.
};

absl::StatusOr<Digits> DigitsOfRadix(int radix, int64_t length) {
  if (radix < 2) {
    return Invalid("chrestenson.radix is %d; use 2 or more, or give chrestenson.radices", radix);
  }
  Digits digits = {.common_radix = radix};
  int64_t power = 1;
  for (; power <= length / radix; power *= radix) digits.radices.push_back(radix);
  if (power != length) {
    return Invalid("chrestenson: length %d is not a power of radix %d; pad to %.0f or trim to %d",
                   length, radix, static_cast<double>(power) * radix, power);
  }
  return digits;
}

absl::StatusOr<Digits> DigitsOfRadices(absl::Span<const int32_t> radices, int64_t length) {
  Digits digits = {.common_radix = radices.front()};
  double product = 1;  // Exact while it could still equal the length.
  for (const int32_t radix : radices) {
    if (radix < 2) return Invalid("chrestenson.radices holds %d; use 2 or more", radix);
    if (radix != digits.common_radix) digits.common_radix = 0;
    product *= radix;
  }
  if (product != static_cast<double>(length)) {
    return Invalid(
        "chrestenson.radices multiply to %.15g but the last axis has length %d; make them equal",
        product, length);
  }
  digits.radices.assign(radices.begin(), radices.end());
  return digits;
}

absl::StatusOr<Digits> ResolveDigits(const v1::Chrestenson& request, plan::Value input) {
  if (input.rank() == 0 || input.extent(-1) == 0) {
    return Invalid("chrestenson: the input has shape %s; give a last axis of at least one value",
                   plan::ToString(input.shape()));
  }
  if (request.radices().empty()) return DigitsOfRadix(request.radix(), input.extent(-1));
  if (request.radix() != 0) {
    return Invalid("chrestenson.radix and chrestenson.radices are both set; give only one");
  }
  return DigitsOfRadices(request.radices(), input.extent(-1));
}

absl::Status CheckOrder(v1::Chrestenson::Order order, const Digits& digits) {
  if (!v1::Chrestenson::Order_IsValid(order)) {
    return UnknownChoice("chrestenson.order", order, "NATURAL, PALEY or SEQUENCY");
  }
  if (order == v1::Chrestenson::SEQUENCY && digits.common_radix != 2) {
    return Invalid("chrestenson.order is SEQUENCY, which needs radix 2; use NATURAL or PALEY");
  }
  return absl::OkStatus();
}

// 0 unless the input is a truth vector.
absl::StatusOr<int> ResolveModulus(const v1::Chrestenson& request, const Digits& digits) {
  const int modulus = request.modulus();
  if (!request.phase()) {
    if (modulus == 0) return 0;
    return Invalid("chrestenson.modulus is %d but the input is values; set `phase`, or drop it",
                   modulus);
  }
  if (modulus == 0 && digits.common_radix == 0) {
    return Invalid(
        "chrestenson.modulus is needed for phase input when the radices differ; give it");
  }
  if (modulus == 0) return digits.common_radix;
  if (modulus < 2) return Invalid("chrestenson.modulus is %d; use 2 or more", modulus);
  return modulus;
}

plan::Value CheckedTruthValues(plan::Value input, int modulus) {
  return CheckedIntegers(
      input, 0, modulus - 1,
      absl::StrFormat("chrestenson: the truth vector holds $0; use whole numbers from 0 to %d",
                      modulus - 1));
}

// Gives each large radix, and each run of small ones, an axis of its own.
plan::Value TransformDigits(plan::Value z, const plan::Radices& radices,
                            plan::Direction direction) {
  const auto is_large = [](int radix) { return radix > plan::kMaxKroneckerRadix; };
  const plan::Shape whole = z.shape();
  plan::Shape shape(whole.begin(), whole.end() - 1);
  plan::Axes large_axes;
  absl::InlinedVector<std::pair<int, plan::Radices>, 1> runs;
  for (size_t i = 0; i < radices.size(); ++i) {
    const int next_axis = static_cast<int>(shape.size());
    if (is_large(radices[i])) {
      large_axes.push_back(next_axis);
      shape.push_back(radices[i]);
      continue;
    }
    if (i == 0 || is_large(radices[i - 1])) {
      runs.emplace_back().first = next_axis;
      shape.push_back(1);
    }
    runs.back().second.push_back(radices[i]);
    shape.back() *= radices[i];
  }
  z = plan::Reshape(z, shape);
  if (!large_axes.empty()) z = plan::Dft(z, large_axes, direction);
  for (const auto& [axis, run] : runs) {
    const int last = z.rank() - 1;
    z = plan::MoveAxis(plan::Kronecker(plan::MoveAxis(z, axis, last), run, direction), last, axis);
  }
  return plan::Reshape(z, whole);
}

// What the two kinds of spectrum share. The input is in natural order, and checked if it is a
// truth vector.
struct ChrestensonJob {
  plan::Value input;
  Digits digits;
  int modulus;
  plan::Direction direction;
  double factor;

  ExactTransform InIntegers(bool wide) const {
    return {digits.common_radix, static_cast<int>(digits.radices.size()), direction, wide};
  }
};

plan::Value InexactSpectrum(const ChrestensonJob& job, plan::DType precision) {
  if (job.modulus == 2 && job.digits.common_radix == 2) {
    // Sums of signs are integers, which are exact and at most half as large to move.
    const plan::Value sums = ExactSpectrumOfPhases(job.input, job.InIntegers(/*wide=*/false));
    return plan::Cast(Rescale(plan::Cast(sums, plan::RealOf(precision)), job.factor), precision);
  }
  const plan::Value z = job.modulus == 0 ? plan::Cast(job.input, precision)
                                         : RootsOfUnity(job.input, job.modulus, precision);
  return Rescale(TransformDigits(z, job.digits.radices, job.direction), job.factor);
}

absl::StatusOr<plan::Value> ExactSpectrum(const ChrestensonJob& job, v1::DType dtype) {
  const int radix = job.digits.common_radix;
  if (radix == 0) return Invalid("chrestenson.exact takes one radix, but the radices differ");
  if (radix > kMaxExactRadix) {
    return Invalid("chrestenson.radix is %d; with `exact`, use 2 to %d", radix, kMaxExactRadix);
  }
  if (job.modulus != 0 && job.modulus != radix) {
    return Invalid("chrestenson.modulus is %d; with `exact`, use the radix, %d", job.modulus,
                   radix);
  }
  if (job.factor != 1) {
    return Invalid(
        "chrestenson.exact cannot scale its integers; use norm BACKWARD, or FORWARD for an "
        "inverse");
  }
  if (dtype != v1::DTYPE_UNSPECIFIED && dtype != v1::INT64) {
    return Invalid("chrestenson.dtype is set, but `exact` gives integers; drop it, or use int64");
  }
  const ExactTransform transform = job.InIntegers(/*wide=*/dtype == v1::INT64);
  return job.modulus == 0 ? ExactSpectrumOfValues(job.input, transform)
                          : ExactSpectrumOfPhases(job.input, transform);
}

}  // namespace

absl::StatusOr<Outputs> LowerChrestenson(const v1::Chrestenson& request, const Context& context) {
  PHASOR_ASSIGN_OR_RETURN(const plan::Value input, context.OnlyInput("chrestenson"));
  if ((request.phase() || request.exact()) && plan::IsComplex(input.dtype())) {
    return Invalid("chrestenson.%s needs an input of integers, but it is %s",
                   request.exact() ? "exact" : "phase", plan::NameOf(input.dtype()));
  }
  ChrestensonJob job = {.input = input, .direction = DirectionOf(request.inverse())};
  PHASOR_ASSIGN_OR_RETURN(job.digits, ResolveDigits(request, input));
  PHASOR_ASSIGN_OR_RETURN(job.modulus, ResolveModulus(request, job.digits));
  PHASOR_ASSIGN_OR_RETURN(job.factor, NormFactor("chrestenson.norm", request.norm(),
                                                 request.inverse(), input.extent(-1)));
  PHASOR_RETURN_IF_ERROR(CheckOrder(request.order(), job.digits));

  const int axis = input.rank() - 1;
  const plan::Radices& radices = job.digits.radices;
  if (request.inverse()) job.input = ToNaturalOrder(job.input, axis, radices, request.order());
  if (request.phase()) job.input = CheckedTruthValues(job.input, job.modulus);
  plan::Value result;
  if (request.exact()) {
    PHASOR_ASSIGN_OR_RETURN(result, ExactSpectrum(job, request.dtype()));
  } else {
    PHASOR_ASSIGN_OR_RETURN(const plan::DType precision,
                            ResolvePrecision("chrestenson.dtype", request.dtype(), input.dtype()));
    result = InexactSpectrum(job, precision);
  }
  if (!request.inverse()) result = FromNaturalOrder(result, axis, radices, request.order());
  return SingleOutput(result);
}

}  // namespace phasor::ops
