#ifndef PHASOR_COMPLEX_POWER_H_
#define PHASOR_COMPLEX_POWER_H_

#include "phasor/complex/arithmetic.h"
#include "phasor/complex/exponential.h"
#include "phasor/complex/logarithm.h"
#include "phasor/complex/polar.h"
#include "phasor/complex/real.h"
#include "phasor/complex/type.h"
#include "phasor/config.h"

namespace phasor {
namespace internal {

// The square root of z from the size of its larger part, sqrt((|z| + |Re z|) / 2), and of the
// other.
template <typename T>
PHASOR_HOST_DEVICE Complex<T> ArrangeRoot(Complex<T> z, T larger, T smaller) {
  const bool left = z.real() < 0;
  return {left ? smaller : larger, ::copysign(left ? larger : smaller, z.imag())};
}

template <typename T>
PHASOR_COLD Complex<T> RareSqrt(Complex<T> z) {
  if (IsInf(z.imag())) return {Infinity<T>(), z.imag()};
  if (z == 0) return {0, z.imag()};
  constexpr int kShift = Format<T>::kFractionBits;
  const int exponent = Taxicab(z) > 1 ? kShift : -kShift;
  const Complex<T> scaled = z * PowerOfTwo<T>(-2 * exponent);
  const T sum = ::hypot(scaled.real(), scaled.imag()) + ::fabs(scaled.real());
  const T larger = ::sqrt(sum / 2) * PowerOfTwo<T>(exponent);
  return ArrangeRoot(z, larger, ::fabs(z.imag()) / (2 * larger));
}

// Integer exponents below this size are done by multiplying, as NumPy does them.
inline constexpr int kProductPowerLimit = 100;

// z^n for n >= 1, by repeated squaring.
template <typename T>
PHASOR_HOST_DEVICE Complex<T> RepeatedProduct(Complex<T> z, int n) {
  for (; n % 2 == 0; n /= 2) z *= z;
  Complex<T> product = z;
  while ((n /= 2) != 0) {
    z *= z;
    if (n % 2 != 0) product *= z;
  }
  return product;
}

}  // namespace internal

// NOLINTBEGIN(readability-identifier-naming): as in <complex>.

// The root with a real part that is not negative. The cut is the negative real axis.
template <typename T>
PHASOR_HOST_DEVICE Complex<T> sqrt(Complex<T> z) {
  const T square = abs2(z);
  if (!internal::IsModerateSquare(square)) return internal::RareSqrt(z);
  const T larger = internal::Root(T(0.5) * (internal::Root(square) + ::fabs(z.real())));
  return internal::ArrangeRoot(z, larger, internal::Quotient(::fabs(z.imag()), 2 * larger));
}

// exp(w log z), within 4 (1 + |w log z|) ulp. An integer w with |w| < 100 is done by multiplying
// instead: within 2 (1 + |w|) ulp, and exact if the products are. z^0 is 1 for every z.
template <typename T>
PHASOR_HOST_DEVICE Complex<T> pow(Complex<T> z, Complex<T> w) {
  const T size = ::fabs(w.real());
  if (w.imag() == 0 && size < internal::kProductPowerLimit && size == ::trunc(size)) {
    if (size == 0) return 1;
    const Complex<T> product = internal::RepeatedProduct(z, static_cast<int>(size));
    if (w.real() > 0) return product;
    // A product that left the normal range has lost what its reciprocal needs.
    if (isfinite(product) && internal::Taxicab(product) >= internal::Format<T>::kMin) {
      return 1 / product;
    }
  }
  return exp(w * log(z));
}

template <typename T>
PHASOR_HOST_DEVICE Complex<T> pow(Complex<T> z, typename Complex<T>::value_type w) {
  return pow(z, Complex<T>(w));
}

template <typename T>
PHASOR_HOST_DEVICE Complex<T> pow(typename Complex<T>::value_type z, Complex<T> w) {
  return pow(Complex<T>(z), w);
}

// NOLINTEND(readability-identifier-naming)

}  // namespace phasor

#endif  // PHASOR_COMPLEX_POWER_H_
