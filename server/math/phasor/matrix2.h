#ifndef PHASOR_MATRIX2_H_
#define PHASOR_MATRIX2_H_

#include "phasor/complex.h"
#include "phasor/config.h"

// 2x2 matrices, such as those of Jones calculus. All but Inverse take any element type that has
// + - *, unary - and, for adjoints, a conj that argument-dependent lookup finds.
namespace phasor {

template <typename T>
struct Vector2 {
  T v0;
  T v1;
};

// In row-major order: m01 is in row 0 and column 1.
template <typename T>
struct Matrix2 {
  T m00;
  T m01;
  T m10;
  T m11;
};

template <typename T>
PHASOR_HOST_DEVICE Vector2<T> operator*(const Matrix2<T>& m, const Vector2<T>& v) {
  return {m.m00 * v.v0 + m.m01 * v.v1, m.m10 * v.v0 + m.m11 * v.v1};
}

template <typename T>
PHASOR_HOST_DEVICE Matrix2<T> operator*(const Matrix2<T>& a, const Matrix2<T>& b) {
  const Vector2<T> left = a * Vector2<T>{b.m00, b.m10};
  const Vector2<T> right = a * Vector2<T>{b.m01, b.m11};
  return {left.v0, right.v0, left.v1, right.v1};
}

// The conjugate transpose.
template <typename T>
PHASOR_HOST_DEVICE Matrix2<T> Adjoint(const Matrix2<T>& m) {
  return {conj(m.m00), conj(m.m10), conj(m.m01), conj(m.m11)};
}

// j v k^H.
template <typename T>
PHASOR_HOST_DEVICE Matrix2<T> Sandwich(const Matrix2<T>& j, const Matrix2<T>& v,
                                       const Matrix2<T>& k) {
  return j * v * Adjoint(k);
}

template <typename T>
PHASOR_HOST_DEVICE T Determinant(const Matrix2<T>& m) {
  return m.m00 * m.m11 - m.m01 * m.m10;
}

template <typename T>
PHASOR_HOST_DEVICE T Trace(const Matrix2<T>& m) {
  return m.m00 + m.m11;
}

// The inverse times the determinant.
template <typename T>
PHASOR_HOST_DEVICE Matrix2<T> Adjugate(const Matrix2<T>& m) {
  return {m.m11, -m.m01, -m.m10, m.m00};
}

template <typename T>
struct Inversion {
  Matrix2<T> inverse;  // All NaN if `singular`.
  bool singular;
};

namespace internal {

// A power of two that brings the row (a, b) to a size near 1.
template <typename T>
PHASOR_HOST_DEVICE T RowScale(Complex<T> a, Complex<T> b) {
  using F = Format<T>;
  const auto bits = BitCast<typename F::UnsignedBits>(::fabs(Taxicab(a) + Taxicab(b)));
  const int exponent = static_cast<int>(bits >> F::kFractionBits) - F::kExponentBias;
  return PowerOfTwo<T>(exponent < F::kExponentBias ? -exponent : 1 - F::kExponentBias);
}

}  // namespace internal

// A matrix counts as singular if an element is not finite, or if its determinant is no larger than
// the rounding error of computing it. The scale of a row does not matter.
template <typename T>
PHASOR_HOST_DEVICE Inversion<Complex<T>> Inverse(const Matrix2<Complex<T>>& m) {
  using internal::Taxicab;
  const T top = internal::RowScale(m.m00, m.m01);
  const T bottom = internal::RowScale(m.m10, m.m11);
  const Matrix2<Complex<T>> scaled = {m.m00 * top, m.m01 * top, m.m10 * bottom, m.m11 * bottom};
  const Complex<T> determinant = Determinant(scaled);
  const T noise = 4 * internal::Format<T>::kEpsilon * Taxicab(scaled.m00 * scaled.m11);
  if (!(Taxicab(determinant) > noise && isfinite(determinant))) {
    const Complex<T> nan(internal::Nan<T>(), internal::Nan<T>());
    return {{nan, nan, nan, nan}, true};
  }
  const Matrix2<Complex<T>> a = Adjugate(scaled);
  const Complex<T> r = 1 / determinant;
  return {{a.m00 * r * top, a.m01 * r * bottom, a.m10 * r * top, a.m11 * r * bottom}, false};
}

}  // namespace phasor

#endif  // PHASOR_MATRIX2_H_
