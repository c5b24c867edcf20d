#ifndef PHASOR_COMPLEX_POLAR_H_
#define PHASOR_COMPLEX_POLAR_H_

#include "phasor/complex/real.h"
#include "phasor/complex/type.h"
#include "phasor/config.h"

namespace phasor {
namespace internal {

template <typename T>
PHASOR_COLD T RareAbs(Complex<T> z) {
  return ::hypot(z.real(), z.imag());
}

}  // namespace internal

template <typename T>
struct Polar {
  T magnitude;
  T angle;  // In radians.
};

// exp(2 pi i turns). Exact at every quarter turn, and as accurate after many turns as in the first.
template <typename T>
PHASOR_HOST_DEVICE Complex<T> UnitPhasor(T turns) {
  const T fraction = turns - ::rint(turns);
#ifdef __CUDA_ARCH__
  internal::SineCosine<T> unit;
  ::sincospi(2 * fraction, &unit.sin, &unit.cos);
  return {unit.cos, unit.sin};
#else
  const T quarters = ::rint(4 * fraction);
  const auto [sin, cos] = internal::SinCos(T(2 * internal::kPi * (fraction - quarters / 4)));
  // Subtracting from zero, unlike negating, never gives -0.
  if (quarters == 0) return {cos, sin};
  if (quarters == 1) return {0 - sin, cos};
  if (quarters == -1) return {sin, -cos};
  return {-cos, 0 - sin};
#endif
}

// NOLINTBEGIN(readability-identifier-naming): as in <complex>.

// |z|^2.
template <typename T>
PHASOR_HOST_DEVICE constexpr T abs2(Complex<T> z) {
  return z.real() * z.real() + z.imag() * z.imag();
}

// The standard library's name for abs2.
template <typename T>
PHASOR_HOST_DEVICE constexpr T norm(Complex<T> z) {
  return abs2(z);
}

template <typename T>
PHASOR_HOST_DEVICE T abs(Complex<T> z) {
  const T square = abs2(z);
  return internal::IsModerateSquare(square) ? internal::Root(square) : internal::RareAbs(z);
}

// The angle in [-pi, pi], with the sign of the imaginary part.
template <typename T>
PHASOR_HOST_DEVICE T arg(Complex<T> z) {
  return ::atan2(z.imag(), z.real());
}

template <typename T>
PHASOR_HOST_DEVICE Polar<T> polar(Complex<T> z) {
  return {abs(z), arg(z)};
}

// magnitude * exp(i angle). The magnitude may be negative.
template <typename T>
PHASOR_HOST_DEVICE Complex<T> polar(T magnitude, T angle) {
  if (!internal::IsFinite(angle)) {
    const T zero_or_nan = internal::ZeroOrNan(magnitude);
    return {internal::IsInf(magnitude) ? magnitude : zero_or_nan, zero_or_nan};
  }
  const auto [sin, cos] = internal::SinCos(angle);
  return {magnitude * cos, (sin == 0 ? ::copysign(T(1), magnitude) : magnitude) * sin};
}

// NOLINTEND(readability-identifier-naming)

}  // namespace phasor

#endif  // PHASOR_COMPLEX_POLAR_H_
