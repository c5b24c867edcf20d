#ifndef PHASOR_CLIENT_FILES_PALETTE_H_
#define PHASOR_CLIENT_FILES_PALETTE_H_

#include <cstdint>

// Colours chosen in the Oklab space, where equal steps look about equal.
namespace phasor::files {

struct Rgb {
  uint8_t red;
  uint8_t green;
  uint8_t blue;

  bool operator==(const Rgb&) const = default;
};

// For NaN: a grey that is on neither scale.
inline constexpr Rgb kMissingColor = {128, 128, 128};

// From near black at 0 through violet, rose and amber to near white at 1. Lightness rises in
// proportion to `level`, so the order survives printing in grey.
Rgb RampColor(double level);

// Lightness from `level`, black at 0 and brightest at 1, and hue from the phase in `turns`: red
// at 0, then yellow, green and blue.
Rgb PhaseColor(double level, double turns);

}  // namespace phasor::files

#endif  // PHASOR_CLIENT_FILES_PALETTE_H_
