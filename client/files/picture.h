#ifndef PHASOR_CLIENT_FILES_PICTURE_H_
#define PHASOR_CLIENT_FILES_PICTURE_H_

#include <cstdint>
#include <vector>

#include "absl/status/statusor.h"
#include "client/files/array.h"
#include "client/files/palette.h"

namespace phasor::files {

inline constexpr int64_t kMaxPictureSide = 1'000'000;
inline constexpr int64_t kMaxPicturePixels = int64_t{1} << 28;

struct PictureOptions {
  // Shows the logarithm of the magnitude, over at most six decades below the greatest.
  bool log = false;
};

struct Picture {
  int64_t rows = 0;
  int64_t columns = 0;
  std::vector<Rgb> pixels;  // Row by row from the top.
};

// Draws one pixel for each element. The last two axes are rows and columns, a vector is one row,
// and the frames of a stack are laid out in reading order, on one scale. Real values run along
// RampColor from the least finite one to the greatest; complex ones take PhaseColor, from zero to
// the greatest magnitude. Infinities go to the ends of the scale, and NaN is kMissingColor.
// INVALID_ARGUMENT if the array is empty or the picture would pass the limits above.
absl::StatusOr<Picture> Draw(const ArrayView& array, const PictureOptions& options = {});

}  // namespace phasor::files

#endif  // PHASOR_CLIENT_FILES_PICTURE_H_
