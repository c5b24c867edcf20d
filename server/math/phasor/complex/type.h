#ifndef PHASOR_COMPLEX_TYPE_H_
#define PHASOR_COMPLEX_TYPE_H_

#include "phasor/complex/real.h"
#include "phasor/config.h"

namespace phasor {
namespace internal {

// The type of the parts of a class like std::complex or float2. For use in decltype only.
template <typename Pair>
PHASOR_HOST_DEVICE auto PartOf(const Pair* pair) -> decltype(pair->real() + pair->imag());
template <typename Pair>
PHASOR_HOST_DEVICE auto PartOf(const Pair* pair) -> decltype(pair->x + pair->y);

// Admits the classes that consist of two T.
template <typename Pair, typename T>
using RequirePairOf = Require<sizeof(Pair) == 2 * sizeof(T) &&
                              kIsSame<decltype(PartOf(static_cast<const Pair*>(nullptr))), T>>;

}  // namespace internal

// NOLINTBEGIN(readability-identifier-naming, google-explicit-constructor): as in std::complex.

// A complex number of float or double. Like float, it is trivial: `Complex<T> z;` is
// uninitialised, so that it can be __shared__, and `Complex<T> z{};` is zero. It has the size and
// alignment of cuComplex and float2. std::complex has the same layout but half the alignment.
template <typename T>
class alignas(2 * sizeof(T)) Complex {
  static_assert(internal::kIsSame<T, float> || internal::kIsSame<T, double>);

 public:
  using value_type = T;

  Complex() = default;
  PHASOR_HOST_DEVICE constexpr Complex(T real, T imag = 0) : real_(real), imag_(imag) {}

  // Widening is implicit; narrowing is not.
  template <typename U, internal::Require<(sizeof(U) < sizeof(T))> = 0>
  PHASOR_HOST_DEVICE constexpr Complex(Complex<U> z) : real_(z.real()), imag_(z.imag()) {}
  template <typename U, internal::Require<(sizeof(U) > sizeof(T))> = 0>
  PHASOR_HOST_DEVICE constexpr explicit Complex(Complex<U> z)
      : real_(static_cast<T>(z.real())), imag_(static_cast<T>(z.imag())) {}

  // To and from std::complex, cuComplex, float2 and their like, of the same precision.
  template <typename Pair, internal::RequirePairOf<Pair, T> = 0>
  PHASOR_HOST_DEVICE Complex(const Pair& pair) : Complex(internal::BitCast<Complex>(pair)) {}
  template <typename Pair, internal::RequirePairOf<Pair, T> = 0>
  PHASOR_HOST_DEVICE operator Pair() const {
    return Pair{real_, imag_};
  }

  PHASOR_HOST_DEVICE constexpr T real() const { return real_; }
  PHASOR_HOST_DEVICE constexpr T imag() const { return imag_; }
  PHASOR_HOST_DEVICE constexpr void real(T value) { real_ = value; }
  PHASOR_HOST_DEVICE constexpr void imag(T value) { imag_ = value; }

  // The operators are friends so that their operands convert: `2 * z` and `z == 0` work. A real
  // operand is not made complex first, which would change signs of zero and make NaN of infinity.
  friend PHASOR_HOST_DEVICE constexpr Complex operator+(Complex z) { return z; }
  friend PHASOR_HOST_DEVICE constexpr Complex operator-(Complex z) { return {-z.real_, -z.imag_}; }

  friend PHASOR_HOST_DEVICE constexpr Complex operator+(Complex z, Complex w) {
    return {z.real_ + w.real_, z.imag_ + w.imag_};
  }
  friend PHASOR_HOST_DEVICE constexpr Complex operator+(Complex z, T x) {
    return {z.real_ + x, z.imag_};
  }
  friend PHASOR_HOST_DEVICE constexpr Complex operator+(T x, Complex z) { return z + x; }

  friend PHASOR_HOST_DEVICE constexpr Complex operator-(Complex z, Complex w) { return z + -w; }
  friend PHASOR_HOST_DEVICE constexpr Complex operator-(Complex z, T x) { return z + -x; }
  friend PHASOR_HOST_DEVICE constexpr Complex operator-(T x, Complex z) { return -z + x; }

  friend PHASOR_HOST_DEVICE Complex operator*(Complex z, Complex w) { return z.Times(w); }
  friend PHASOR_HOST_DEVICE constexpr Complex operator*(Complex z, T x) {
    return {z.real_ * x, z.imag_ * x};
  }
  friend PHASOR_HOST_DEVICE constexpr Complex operator*(T x, Complex z) { return z * x; }

  friend PHASOR_HOST_DEVICE Complex operator/(Complex z, Complex w) { return z.Over(w); }
  friend PHASOR_HOST_DEVICE constexpr Complex operator/(Complex z, T x) {
    return {z.real_ / x, z.imag_ / x};
  }

  friend PHASOR_HOST_DEVICE constexpr bool operator==(Complex z, Complex w) {
    return z.real_ == w.real_ && z.imag_ == w.imag_;
  }
  friend PHASOR_HOST_DEVICE constexpr bool operator!=(Complex z, Complex w) { return !(z == w); }

  template <typename Operand>
  PHASOR_HOST_DEVICE constexpr Complex& operator+=(const Operand& operand) {
    return *this = Complex(*this + operand);
  }
  template <typename Operand>
  PHASOR_HOST_DEVICE constexpr Complex& operator-=(const Operand& operand) {
    return *this = Complex(*this - operand);
  }
  template <typename Operand>
  PHASOR_HOST_DEVICE constexpr Complex& operator*=(const Operand& operand) {
    return *this = Complex(*this * operand);
  }
  template <typename Operand>
  PHASOR_HOST_DEVICE constexpr Complex& operator/=(const Operand& operand) {
    return *this = Complex(*this / operand);
  }

 private:
  // Defined in arithmetic.h.
  PHASOR_HOST_DEVICE Complex Times(Complex w) const;
  PHASOR_HOST_DEVICE Complex Over(Complex w) const;

  T real_;
  T imag_;
};

template <typename T>
PHASOR_HOST_DEVICE constexpr T real(Complex<T> z) {
  return z.real();
}

template <typename T>
PHASOR_HOST_DEVICE constexpr T imag(Complex<T> z) {
  return z.imag();
}

template <typename T>
PHASOR_HOST_DEVICE constexpr Complex<T> conj(Complex<T> z) {
  return {z.real(), -z.imag()};
}

// Whether either part is NaN.
template <typename T>
PHASOR_HOST_DEVICE bool isnan(Complex<T> z) {
  return internal::IsNan(z.real()) || internal::IsNan(z.imag());
}

// Whether either part is infinite.
template <typename T>
PHASOR_HOST_DEVICE bool isinf(Complex<T> z) {
  return internal::IsInf(z.real()) || internal::IsInf(z.imag());
}

// Whether both parts are finite.
template <typename T>
PHASOR_HOST_DEVICE bool isfinite(Complex<T> z) {
  return internal::IsFinite(z.real()) && internal::IsFinite(z.imag());
}

// NOLINTEND(readability-identifier-naming, google-explicit-constructor)

}  // namespace phasor

#endif  // PHASOR_COMPLEX_TYPE_H_
