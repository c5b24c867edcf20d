#include "client/files/picture.h"

#include <algorithm>
#include <cmath>
#include <complex>
#include <limits>
#include <numbers>
#include <type_traits>

#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "base/status_macros.h"

namespace phasor::files {
namespace {

constexpr int kLevels = 256;
constexpr int kHues = 256;
constexpr double kLogDecades = 6;
constexpr int64_t kFrameGap = 2;
constexpr Rgb kGapColor = {255, 255, 255};

// Where the frames of a stack go.
struct Sheet {
  int64_t frames;
  int64_t frame_rows;
  int64_t frame_columns;
  int64_t across;

  int64_t rows() const {
    return (frames + across - 1) / across * (frame_rows + kFrameGap) - kFrameGap;
  }
  int64_t columns() const { return across * (frame_columns + kFrameGap) - kFrameGap; }

  // The first pixel of a row of the array, counted over all its frames.
  int64_t StartOf(int64_t line) const {
    const int64_t frame = line / frame_rows;
    const int64_t row = frame / across * (frame_rows + kFrameGap) + line % frame_rows;
    return row * columns() + frame % across * (frame_columns + kFrameGap);
  }
};

absl::StatusOr<Sheet> LayOut(const ArrayView& array) {
  const auto count = static_cast<int64_t>(array.bytes.size() / ElementSize(array.dtype));
  if (count == 0) return absl::InvalidArgumentError("an empty array makes no picture");
  const size_t rank = array.shape.size();
  const int64_t rows = rank < 2 ? 1 : array.shape[rank - 2];
  const int64_t columns = rank < 1 ? 1 : array.shape[rank - 1];
  const int64_t frames = count / rows / columns;
  const Sheet sheet = {frames, rows, columns, std::llround(std::ceil(std::sqrt(frames)))};
  if (std::max(sheet.rows(), sheet.columns()) > kMaxPictureSide ||
      sheet.rows() * sheet.columns() > kMaxPicturePixels) {
    return absl::InvalidArgumentError(absl::StrFormat(
        "shape (%s) is too big to draw: a picture has at most %d pixels, and %d a side; use .npy",
        absl::StrJoin(array.shape, ", "), kMaxPicturePixels, kMaxPictureSide));
  }
  return sheet;
}

// The colours of an array of T.
template <typename T>
class Shader {
 public:
  Shader(const ArrayView& array, bool log) : data_(array.bytes.data()), log_(log) {
    for (size_t i = 0; i < array.bytes.size() / sizeof(T); ++i) {
      if (const double height = Height(i); std::isfinite(height)) {
        low_ = std::min(low_, height);
        high_ = std::max(high_, height);
      }
    }
    // A complex value's hue shows only where it is bright, so its scale always starts far down.
    if (kComplex) low_ = log ? high_ - kLogDecades : 0;
    if (log) low_ = std::max(low_, high_ - kLogDecades);
    for (int i = 0; i < kLevels * (kComplex ? kHues : 1); ++i) {
      const double level = i % kLevels / (kLevels - 1.0);
      const int hue = i / kLevels;
      colors_.push_back(kComplex ? PhaseColor(level, 1.0 * hue / kHues) : RampColor(level));
    }
  }

  Rgb ColorOf(size_t index) const {
    const double height = Height(index);
    const double turns = kComplex ? std::arg(Number(index)) / (2 * std::numbers::pi) : 0;
    if (std::isnan(height) || std::isnan(turns)) return kMissingColor;
    const int64_t hue = (std::lrint(turns * kHues) + kHues) % kHues;
    return colors_[hue * kLevels + std::lrint(Level(height) * (kLevels - 1))];
  }

 private:
  static constexpr bool kComplex = !std::is_arithmetic_v<T>;

  std::complex<double> Number(size_t index) const {
    return static_cast<std::complex<double>>(LoadElement<T>(data_, index));
  }

  double Height(size_t index) const {
    const double value = kComplex ? std::abs(Number(index)) : Number(index).real();
    return log_ ? std::log10(std::abs(value)) : value;
  }

  double Level(double height) const {
    if (std::isinf(height)) return height > 0 ? 1 : 0;
    // Halves, since the range itself may overflow.
    const double range = high_ / 2 - low_ / 2;
    if (range <= 0) return height == 0 && !log_ ? 0 : 1;
    return std::clamp((height / 2 - low_ / 2) / range, 0.0, 1.0);
  }

  const std::byte* data_;
  bool log_;
  double low_ = std::numeric_limits<double>::infinity();
  double high_ = -std::numeric_limits<double>::infinity();
  std::vector<Rgb> colors_;
};

}  // namespace

absl::StatusOr<Picture> Draw(const ArrayView& array, const PictureOptions& options) {
  PHASOR_RETURN_IF_ERROR(Validate(array));
  PHASOR_ASSIGN_OR_RETURN(const Sheet sheet, LayOut(array));
  Picture picture = {sheet.rows(), sheet.columns()};
  picture.pixels.resize(picture.rows * picture.columns, kGapColor);
  VisitDType(array.dtype, [&]<typename T>(T /*zero*/) {
    const Shader<T> shader(array, options.log);
    for (int64_t line = 0; line < sheet.frames * sheet.frame_rows; ++line) {
      Rgb* const pixels = &picture.pixels[sheet.StartOf(line)];
      for (int64_t i = 0; i < sheet.frame_columns; ++i) {
        pixels[i] = shader.ColorOf(line * sheet.frame_columns + i);
      }
    }
  });
  return picture;
}

}  // namespace phasor::files
