#include "cpu/tile_transform.h"

#include <limits>

#include "cpu/prime_dft.h"
#include "phasor/butterfly.h"

namespace phasor::cpu {
namespace {

template <typename T>
void WriteRoots(int count, T* parts) {
  for (int k = 0; k < count; ++k) {
    parts[2 * k] = static_cast<T>(butterfly::Cosine(k, count));
    parts[2 * k + 1] = static_cast<T>(-butterfly::Sine(k, count));
  }
}

// The radix to take next from a DFT of `length`. A lone 2 is left for the last stage.
int NextRadix(int64_t length) {
  if (length % 8 == 0 && length % 32 != 16) return 8;
  for (const int radix : {4, 6}) {
    if (length % radix == 0) return radix;
  }
  const auto odd = static_cast<int>(length % 2 == 0 ? length / 2 : length);
  for (int radix = 3; radix * radix <= odd; radix += 2) {
    if (odd % radix == 0) return radix;
  }
  return odd > 1 ? odd : 2;
}

}  // namespace

TileTransform::TileTransform(plan::DType dtype, int64_t rows, plan::Direction direction)
    : dtype_(dtype), rows_(rows), direction_(direction), roots_(rows * SizeOf(dtype)) {
  if (dtype == plan::DType::kComplex64) WriteRoots(static_cast<int>(rows), roots_.data<float>());
  if (dtype == plan::DType::kComplex128) WriteRoots(static_cast<int>(rows), roots_.data<double>());
}

ButterflyStage& TileTransform::AddStage(int radix, int64_t points, VectorWidth width) {
  stages_.push_back({.run = FindStageLoop(dtype_, radix, points, width),
                     .rows = rows_,
                     .points = points,
                     .stride = (stages_.empty() ? rows_ : stages_.back().stride) / points,
                     .inverse = direction_ == plan::Direction::kInverse,
                     .roots = roots_.data()});
  return stages_.back();
}

TileTransform TileTransform::Kronecker(plan::DType dtype, absl::Span<const int> radices,
                                       plan::Direction direction, VectorWidth width) {
  constexpr int kMostJoinedPoints = 9;  // Equal digits share a stage while they fit in registers.
  TileTransform transform(dtype, plan::Product(radices), direction);
  for (size_t i = 0; i < radices.size();) {
    const int radix = radices[i++];
    int points = radix;
    for (; i < radices.size() && radices[i] == radix && points * radix <= kMostJoinedPoints; ++i) {
      points *= radix;
    }
    transform.AddStage(radix, points, width);
  }
  return transform;
}

double TileTransform::SweepsOf(int64_t length) {
  constexpr int kMostUnrolled = 8;
  constexpr double kTabledTermsPerSweep = 12;
  double sweeps = 0;
  for (int radix = 0; length > 1; length /= radix) {
    radix = NextRadix(length);
    if (radix > kMostStageRadix) return std::numeric_limits<double>::infinity();
    sweeps += radix <= kMostUnrolled ? 1 : 1 + radix / kTabledTermsPerSweep;
  }
  return sweeps;
}

TileTransform TileTransform::CooleyTukey(plan::DType dtype, int64_t length,
                                         plan::Direction direction, bool convolves) {
  TileTransform transform(dtype, length, direction);
  std::vector<int32_t>& order = transform.order_;
  order = {0};
  for (int64_t left = length; left > 1;) {
    const int radix = NextRadix(left);
    left /= radix;
    ButterflyStage& stage = transform.AddStage(radix, radix, WidestVectors());
    stage.twiddles = left > 1;
    if (const auto convolution = convolves ? PrimeDft::ConvolutionLength(radix) : std::nullopt) {
      stage.prime_dft = std::make_shared<PrimeDft>(dtype, radix, *convolution);
      stage.run = PrimeDft::FindLoop(dtype);
    }
    // Each stage finds the next less significant digit of the row, and more significant of the
    // result.
    const size_t known = order.size();
    for (size_t k = 0; k < known * (radix - 1); ++k)
      order.push_back(order[k] + static_cast<int32_t>(left));
  }
  return transform;
}

}  // namespace phasor::cpu
