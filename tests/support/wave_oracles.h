#ifndef PHASOR_TESTS_SUPPORT_WAVE_ORACLES_H_
#define PHASOR_TESTS_SUPPORT_WAVE_ORACLES_H_

#include <array>
#include <cstdint>
#include <vector>

#include "support/host_array.h"

// Wave optics as a textbook has it, in long double, one plane at a time.
namespace phasor::test {

struct Space {
  int64_t rows = 0;
  int64_t columns = 0;
  std::array<double, 2> sampling = {1, 1};
  double wavelength = 1;
  std::array<double, 2> tilt_mrad = {0, 0};
  bool angular_spectrum = false;
  bool antialias = false;
  bool band_limit = false;

  int64_t size() const { return rows * columns; }
  // The frequency of an element of a plane, along one axis.
  long double Frequency(int axis, int64_t element) const;
};

// Unscaled forward, or with sign +1 scaled inverse.
WideVector PlaneDft(WideVector plane, const Space& space, int sign = -1);

// IFFT(filter FFT(plane)).
WideVector FilterPlane(const WideVector& plane, const WideVector& filter, const Space& space);

WideVector TransferFunction(const Space& space, double distance);

// Zero-pads a field on `space` to `padded`, applies the transfer function, and crops it back.
WideVector PropagatePadded(const WideVector& field, const Space& space,
                           std::array<int64_t, 2> padded, double distance);

// The wave after one slice of this potential.
WideVector CrossSlice(WideVector wave, const WideVector& potential, double sigma, double thickness,
                      const Space& space);

// The closed form of the paraxial beam exp(-r^2 / waist^2) that starts `offset` from the middle.
WideVector GaussianBeam(const Space& space, double waist, double distance,
                        std::array<double, 2> offset = {0, 0});

// Plane `index` of an array [..., rows, columns].
WideVector PlaneOf(const HostArray& array, int64_t index);

void Append(WideVector& values, const WideVector& more);

}  // namespace phasor::test

#endif  // PHASOR_TESTS_SUPPORT_WAVE_ORACLES_H_
