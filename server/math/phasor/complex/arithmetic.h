#ifndef PHASOR_COMPLEX_ARITHMETIC_H_
#define PHASOR_COMPLEX_ARITHMETIC_H_

#include "phasor/complex/real.h"
#include "phasor/complex/type.h"
#include "phasor/config.h"

namespace phasor {

// The textbook product: four multiplications and no branch. It equals z * w unless an operand is
// not finite or a partial product overflows, where it may give NaN in place of an infinity.
template <typename T>
PHASOR_HOST_DEVICE constexpr Complex<T> PlainProduct(Complex<T> z, Complex<T> w) {
  return {z.real() * w.real() - z.imag() * w.imag(), z.real() * w.imag() + z.imag() * w.real()};
}

namespace internal {

// |Re z| + |Im z|: a cheap measure of size that, unlike fmax, keeps a NaN.
template <typename T>
PHASOR_HOST_DEVICE T Taxicab(Complex<T> z) {
  return ::fabs(z.real()) + ::fabs(z.imag());
}

// fraction * 2^exponent, with a range far beyond T's.
template <typename T>
struct Wide {
  T fraction;
  int exponent;
};

template <typename T>
PHASOR_HOST_DEVICE Wide<T> Widen(T x) {
  int exponent = 0;
  const T fraction = ::frexp(x, &exponent);
  return {fraction, x == 0 ? -8 * Format<T>::kExponentBias : exponent};
}

// a b + c d for any finite operands.
template <typename T>
PHASOR_COLD Wide<T> WideSumOfProducts(T a, T b, T c, T d) {
  if constexpr (kIsSame<T, float>) {
    const Wide<double> sum = Widen(double{a} * b + double{c} * d);
    return {static_cast<T>(sum.fraction), sum.exponent};
  } else {
    const Wide<T> f[] = {Widen(a), Widen(b), Widen(c), Widen(d)};
    const int first = f[0].exponent + f[1].exponent;
    const int second = f[2].exponent + f[3].exponent;
    const int top = first > second ? first : second;
    return {SumOfProducts(::ldexp(f[0].fraction, first - top), f[1].fraction,
                          ::ldexp(f[2].fraction, second - top), f[3].fraction),
            top};
  }
}

// Where an infinite z points: each part becomes 1 if it is infinite, else 0, and keeps its sign.
template <typename T>
PHASOR_HOST_DEVICE Complex<T> Direction(Complex<T> z) {
  return {::copysign(T(IsInf(z.real())), z.real()), ::copysign(T(IsInf(z.imag())), z.imag())};
}

// What z contributes to the direction of an infinite product.
template <typename T>
PHASOR_HOST_DEVICE Complex<T> AsFactorOfInfinity(Complex<T> z) {
  if (isinf(z)) return Direction(z);
  return {IsNan(z.real()) ? 0 : z.real(), IsNan(z.imag()) ? 0 : z.imag()};
}

template <typename T>
PHASOR_COLD Complex<T> RareProduct(Complex<T> z, Complex<T> w) {
  if (isfinite(z) && isfinite(w)) {
    const Wide<T> real = WideSumOfProducts(z.real(), w.real(), -z.imag(), w.imag());
    const Wide<T> imag = WideSumOfProducts(z.real(), w.imag(), z.imag(), w.real());
    return {::ldexp(real.fraction, real.exponent), ::ldexp(imag.fraction, imag.exponent)};
  }
  const Complex<T> plain = PlainProduct(z, w);
  if (isinf(plain) || !(isinf(z) || isinf(w))) return plain;
  return PlainProduct(AsFactorOfInfinity(z), AsFactorOfInfinity(w)) * Infinity<T>();
}

template <typename T>
PHASOR_COLD Complex<T> RareQuotient(Complex<T> z, Complex<T> w) {
  if (w == 0) return z * ::copysign(Infinity<T>(), w.real());
  if (isinf(w) && isfinite(z)) {
    const Complex<T> signs = PlainProduct(z, conj(Direction(w)));
    return {::copysign(T(0), signs.real()), ::copysign(T(0), signs.imag())};
  }
  if (!isfinite(w)) return {Nan<T>(), Nan<T>()};
  if (!isfinite(z)) return RareProduct(z, conj(w));
  const Wide<T> real = WideSumOfProducts(z.real(), w.real(), z.imag(), w.imag());
  const Wide<T> imag = WideSumOfProducts(z.imag(), w.real(), -z.real(), w.imag());
  const Wide<T> norm = WideSumOfProducts(w.real(), w.real(), w.imag(), w.imag());
  return {::ldexp(Quotient(real.fraction, norm.fraction), real.exponent - norm.exponent),
          ::ldexp(Quotient(imag.fraction, norm.fraction), imag.exponent - norm.exponent)};
}

}  // namespace internal

template <typename T>
PHASOR_HOST_DEVICE Complex<T> Complex<T>::Times(Complex w) const {
  const Complex plain = PlainProduct(*this, w);
  return internal::IsFinite(plain.real_ + plain.imag_) ? plain : internal::RareProduct(*this, w);
}

template <typename T>
PHASOR_HOST_DEVICE Complex<T> Complex<T>::Over(Complex w) const {
  using internal::Quotient;
  using internal::SumOfProducts;
  const T size = internal::Taxicab(*this);
  const T norm = SumOfProducts(w.real_, w.real_, w.imag_, w.imag_);
  if (!internal::IsModerateSquare(norm) || !(internal::IsModerate(size) || size == 0)) {
    return internal::RareQuotient(*this, w);
  }
  return {Quotient(SumOfProducts(real_, w.real_, imag_, w.imag_), norm),
          Quotient(SumOfProducts(imag_, w.real_, -real_, w.imag_), norm)};
}

}  // namespace phasor

#endif  // PHASOR_COMPLEX_ARITHMETIC_H_
