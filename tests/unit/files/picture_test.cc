#include "client/files/picture.h"

#include <png.h>

#include <cfloat>
#include <cmath>

#include "client/files/png.h"
#include "support/status_matchers.h"
#include "unit/files/scratch.h"

namespace phasor::files {
namespace {

using testing::ElementsAre;
using PngTest = ScratchTest;

std::vector<Rgb> RealPixels(const std::vector<double>& values, bool log = false) {
  return Draw({v1::FLOAT64, {std::ssize(values)}, BytesOf(values)}, {.log = log})->pixels;
}

TEST(PictureTest, TheRampBrightensAllTheWay) {
  const auto luma = [](Rgb color) { return 21 * color.red + 72 * color.green + 7 * color.blue; };
  for (int i = 0; i < 64; ++i) {
    EXPECT_LT(luma(RampColor(i / 64.0)), luma(RampColor((i + 1) / 64.0))) << i;
  }
}

TEST(PictureTest, FiniteValuesSetTheScale) {
  EXPECT_THAT(RealPixels({-2, 8, 0, NAN, INFINITY, -INFINITY}),
              ElementsAre(RampColor(0), RampColor(1), RampColor(0.2), kMissingColor, RampColor(1),
                          RampColor(0)));
  EXPECT_THAT(RealPixels({-DBL_MAX, DBL_MAX}), ElementsAre(RampColor(0), RampColor(1)));
}

TEST(PictureTest, AConstantArrayIsDarkOnlyIfZero) {
  EXPECT_THAT(RealPixels({3, 3}), testing::Each(RampColor(1)));
  EXPECT_THAT(RealPixels({0, 0}), testing::Each(RampColor(0)));
  EXPECT_THAT(RealPixels({0, 0}, /*log=*/true), testing::Each(RampColor(0)));
  EXPECT_THAT(RealPixels({NAN}), testing::Each(kMissingColor));
}

TEST(PictureTest, TheLogScaleShowsSixDecadesOfMagnitude) {
  EXPECT_THAT(
      RealPixels({1e6, -1e2, 1, 1e-30, 0}, /*log=*/true),
      ElementsAre(RampColor(1), RampColor(1 / 3.0), RampColor(0), RampColor(0), RampColor(0)));
}

TEST(PictureTest, AComplexValueShowsPhaseAsHueAndMagnitudeAsLightness) {
  const std::vector<std::complex<float>> values = {{5, 0}, {0, 5}, {0, -1}, {0, 0}, {NAN, 1}};
  ASSERT_OK_AND_ASSIGN(const Picture picture, Draw({v1::COMPLEX64, {5}, BytesOf(values)}));
  EXPECT_THAT(picture.pixels, ElementsAre(PhaseColor(1, 0), PhaseColor(1, 0.25),
                                          PhaseColor(0.2, 0.75), Rgb{0, 0, 0}, kMissingColor));
}

TEST(PictureTest, TheFramesOfAStackAreInReadingOrder) {
  const std::vector<uint8_t> values = {0, 0, 0, 0, 0, 1};
  ASSERT_OK_AND_ASSIGN(const Picture picture, Draw({v1::UINT8, {3, 1, 2}, BytesOf(values)}));
  EXPECT_EQ(picture.rows, 4);
  EXPECT_EQ(picture.columns, 6);
  EXPECT_EQ(picture.pixels[3 * 6 + 1], RampColor(1));
}

TEST(PictureTest, RefusesEmptyAndOversizedArrays) {
  const std::vector<uint8_t> values(kMaxPictureSide + 1);
  EXPECT_THAT(Draw({v1::UINT8, {0, 3}, {}}),
              test::FailsWith(absl::StatusCode::kInvalidArgument, "empty"));
  EXPECT_THAT(Draw({v1::UINT8, {kMaxPictureSide + 1}, BytesOf(values)}),
              test::FailsWith(absl::StatusCode::kInvalidArgument, "too big"));
}

void ExpectPngHoldsPicture(const std::string& path, const ArrayView& array) {
  ASSERT_THAT(WritePng(path, array), test::IsOk());

  png_image image = {.version = PNG_IMAGE_VERSION};
  ASSERT_NE(png_image_begin_read_from_file(&image, path.c_str()), 0);
  EXPECT_EQ(image.width, array.shape.back());
  image.format = PNG_FORMAT_RGB;
  std::vector<Rgb> pixels(size_t{image.width} * image.height);
  ASSERT_NE(png_image_finish_read(&image, nullptr, pixels.data(), 0, nullptr), 0);
  EXPECT_EQ(pixels, Draw(array)->pixels);
}

TEST_F(PngTest, HoldsAPictureOfFewColoursOrOfMany) {
  std::vector<double> values(2000);
  for (size_t i = 0; i < values.size(); ++i) values[i] = std::sin(i * i);
  ExpectPngHoldsPicture(path_, {v1::FLOAT64, {40, 50}, BytesOf(values)});
  ExpectPngHoldsPicture(path_, {v1::COMPLEX128, {40, 25}, BytesOf(values)});
}

}  // namespace
}  // namespace phasor::files
