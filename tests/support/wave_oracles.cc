#include "support/wave_oracles.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

#include "support/oracles.h"

namespace phasor::test {
namespace {

constexpr long double kWavePi = std::numbers::pi_v<long double>;

Wide Turned(long double turns) {
  return std::polar(1.0L, 2 * kWavePi * (turns - std::rint(turns)));
}

long double Slope(const Space& space, int axis) {
  return std::tan(space.tilt_mrad[axis] / 1000.0L);
}

// Cooley and Tukey's recursion on the least prime factor: direct sums are too slow for real grids.
void LineDft(const Wide* in, int64_t stride, int64_t length, const WideVector& roots, Wide* out) {
  if (length == 1) {
    *out = *in;
    return;
  }
  int64_t factor = 2;
  while (length % factor != 0) ++factor;
  const int64_t part = length / factor;
  WideVector parts(length);
  for (int64_t j = 0; j < factor; ++j) {
    LineDft(in + j * stride, stride * factor, part, roots, &parts[j * part]);
  }
  const int64_t step = std::ssize(roots) / length;
  for (int64_t k = 0; k < length; ++k) {
    Wide sum = parts[k % part];
    for (int64_t j = 1; j < factor; ++j) {
      sum += parts[j * part + k % part] * roots[j * k % length * step];
    }
    out[k] = sum;
  }
}

// Transforms the columns, and leaves them as rows.
WideVector ColumnDft(const WideVector& plane, int64_t rows, int64_t columns, int sign) {
  WideVector roots(rows);
  for (int64_t i = 0; i < rows; ++i) roots[i] = RootOfUnity(sign * i, rows);
  WideVector result(plane.size());
  for (int64_t j = 0; j < columns; ++j) LineDft(&plane[j], columns, rows, roots, &result[j * rows]);
  return result;
}

long double SoftAperture(const Space& space, long double k) {
  const long double coarse = std::max(space.sampling[0], space.sampling[1]);
  const long double cutoff = 0.6666666 / (2 * coarse);
  const long double taper = 0.01 / coarse;
  return (1 + std::cos(kWavePi * std::clamp((k - cutoff + taper) / taper, 0.0L, 1.0L))) / 2;
}

Wide TransferAt(const Space& space, int64_t element, long double z) {
  const std::array k = {space.Frequency(0, element), space.Frequency(1, element)};
  const long double k_squared = k[0] * k[0] + k[1] * k[1];
  const long double wavelength = space.wavelength;
  Wide h = Turned(-z * (k[0] * Slope(space, 0) + k[1] * Slope(space, 1)));
  if (const long double q = 1 / (wavelength * wavelength) - k_squared; !space.angular_spectrum) {
    h *= Turned(-wavelength * z * k_squared / 2);
  } else {
    h *= q >= 0 ? Turned(z * std::sqrt(q)) : std::exp(-2 * kWavePi * std::abs(z) * std::sqrt(-q));
  }
  if (space.antialias) h *= SoftAperture(space, std::sqrt(k_squared));
  for (const int axis : {0, 1}) {
    const long double extent = space.sampling[axis] * (axis == 0 ? space.rows : space.columns);
    const long double limit = 1 / (wavelength * std::hypot(2 * z / extent, 1.0L));
    if (space.band_limit && std::abs(k[axis]) > limit) h = 0;
  }
  return h;
}

WideVector Reframed(const WideVector& plane, const Space& from, const Space& to) {
  WideVector result(to.size());
  for (int64_t i = 0; i < std::min(from.rows, to.rows); ++i) {
    std::copy_n(&plane[i * from.columns], std::min(from.columns, to.columns),
                &result[i * to.columns]);
  }
  return result;
}

}  // namespace

long double Space::Frequency(int axis, int64_t element) const {
  const int64_t length = axis == 0 ? rows : columns;
  const int64_t bin = axis == 0 ? element / columns : element % columns;
  return static_cast<long double>(2 * bin < length ? bin : bin - length) / length / sampling[axis];
}

WideVector PlaneDft(WideVector plane, const Space& space, int sign) {
  plane = ColumnDft(plane, space.rows, space.columns, sign);
  plane = ColumnDft(plane, space.columns, space.rows, sign);
  return sign < 0 ? plane : Scaled(std::move(plane), 1.0L / space.size());
}

WideVector FilterPlane(const WideVector& plane, const WideVector& filter, const Space& space) {
  WideVector spectrum = PlaneDft(plane, space);
  for (int64_t i = 0; i < space.size(); ++i) spectrum[i] *= filter[i];
  return PlaneDft(std::move(spectrum), space, +1);
}

WideVector TransferFunction(const Space& space, double distance) {
  WideVector transfer(space.size());
  for (int64_t i = 0; i < space.size(); ++i) transfer[i] = TransferAt(space, i, distance);
  return transfer;
}

WideVector PropagatePadded(const WideVector& field, const Space& space,
                           std::array<int64_t, 2> padded, double distance) {
  Space wide = space;
  wide.rows = padded[0];
  wide.columns = padded[1];
  return Reframed(FilterPlane(Reframed(field, space, wide), TransferFunction(wide, distance), wide),
                  wide, space);
}

WideVector CrossSlice(WideVector wave, const WideVector& potential, double sigma, double thickness,
                      const Space& space) {
  WideVector t(space.size());
  for (int64_t i = 0; i < space.size(); ++i) t[i] = std::exp(Wide(0, sigma) * potential[i]);
  // At distance 0 only the aperture is left of the transfer function.
  if (space.antialias) t = FilterPlane(t, TransferFunction(space, 0), space);
  for (int64_t i = 0; i < space.size(); ++i) wave[i] *= t[i];
  return FilterPlane(wave, TransferFunction(space, thickness), space);
}

WideVector GaussianBeam(const Space& space, double waist, double distance,
                        std::array<double, 2> offset) {
  const Wide q(1, distance * space.wavelength / (kWavePi * waist * waist));
  const Wide carrier = space.angular_spectrum ? Turned(1.0L * distance / space.wavelength) : 1;
  const auto place = [&](int axis, int64_t from_middle) {
    return 1.0L * from_middle * space.sampling[axis] - offset[axis] - distance * Slope(space, axis);
  };
  WideVector beam(space.size());
  for (int64_t i = 0; i < space.size(); ++i) {
    const long double y = place(0, i / space.columns - space.rows / 2);
    const long double x = place(1, i % space.columns - space.columns / 2);
    beam[i] = carrier / q * std::exp(-(x * x + y * y) / waist / waist / q);
  }
  return beam;
}

WideVector PlaneOf(const HostArray& array, int64_t index) {
  const plan::Shape& shape = array.spec.shape;
  WideVector plane(shape[shape.size() - 2] * shape.back());
  for (int64_t i = 0; i < std::ssize(plane); ++i) plane[i] = array[index * std::ssize(plane) + i];
  return plane;
}

void Append(WideVector& values, const WideVector& more) {
  values.insert(values.end(), more.begin(), more.end());
}

}  // namespace phasor::test
