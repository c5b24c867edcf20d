#include "client/files/palette.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

namespace phasor::files {
namespace {

using LinearRgb = std::array<double, 3>;

// The coefficients define Oklab (Björn Ottosson, 2020).
LinearRgb FromOklab(double lightness, double a, double b) {
  const auto cube = [](double x) { return x * x * x; };
  const double l = cube(lightness + 0.3963377774 * a + 0.2158037573 * b);
  const double m = cube(lightness - 0.1055613458 * a - 0.0638541728 * b);
  const double s = cube(lightness - 0.0894841775 * a - 1.2914855480 * b);
  return {4.0767416621 * l - 3.3077115913 * m + 0.2309699292 * s,
          -1.2684380046 * l + 2.6097574011 * m - 0.3413193965 * s,
          -0.0041960863 * l - 0.7034186147 * m + 1.7076147010 * s};
}

uint8_t EncodeSrgb(double linear) {
  const double x = std::clamp(linear, 0.0, 1.0);
  const double encoded = x <= 0.0031308 ? 12.92 * x : 1.055 * std::pow(x, 1 / 2.4) - 0.055;
  return static_cast<uint8_t>(std::lround(255 * encoded));
}

// Gives up chroma until a screen can show the colour, so that lightness and hue are kept.
Rgb FromLightnessChromaHue(double lightness, double chroma, double degrees) {
  const double angle = degrees * std::numbers::pi / 180;
  double a = chroma * std::cos(angle);
  double b = chroma * std::sin(angle);
  LinearRgb color = FromOklab(lightness, a, b);
  while (std::ranges::min(color) < -1e-4 || std::ranges::max(color) > 1) {
    a *= 0.98;
    b *= 0.98;
    color = FromOklab(lightness, a, b);
  }
  return {EncodeSrgb(color[0]), EncodeSrgb(color[1]), EncodeSrgb(color[2])};
}

}  // namespace

Rgb RampColor(double level) {
  const double chroma = 0.035 + 0.14 * std::sin(std::numbers::pi * level);
  return FromLightnessChromaHue(std::lerp(0.13, 0.98, level), chroma, std::lerp(255, 465, level));
}

Rgb PhaseColor(double level, double turns) {
  // At this ratio of chroma to lightness every hue is within sRGB.
  return FromLightnessChromaHue(0.75 * level, 0.127 * level, 25 + 360 * turns);
}

}  // namespace phasor::files
