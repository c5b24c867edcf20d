#ifndef PHASOR_BUTTERFLY_H_
#define PHASOR_BUTTERFLY_H_

#include "phasor/config.h"

// Small DFTs, unrolled at compile time. Real and imaginary parts lie in separate arrays, so an
// element `V` may be a `T` (float or double) or a SIMD vector of them. All are forward and
// unscaled, in place and in natural order; exchanging `re` and `im` gives the inverse.
namespace phasor::butterfly {

template <int kValue>
struct Index {
  static constexpr int value = kValue;  // NOLINT(readability-identifier-naming)
};

// Calls body(Index<i>()) for i from kFirst up to kLast, exclusive.
template <int kFirst, int kLast, typename Body>
PHASOR_HOST_DEVICE void Unroll(const Body& body) {
  if constexpr (kFirst < kLast) {
    body(Index<kFirst>());
    Unroll<kFirst + 1, kLast>(body);
  }
}

// cos(2 pi k / n) for k >= 0. The angle is reduced exactly to an eighth of a turn first.
PHASOR_HOST_DEVICE constexpr double Cosine(int k, int n) {
  int eighths = 8 * (k % n);  // In units of 1 / (8 n) turns.
  if (eighths > 4 * n) eighths = 8 * n - eighths;
  const bool negative = eighths > 2 * n;
  if (negative) eighths = 4 * n - eighths;
  const bool sine = eighths > n;
  const double x = 0.78539816339744830962 * (sine ? 2 * n - eighths : eighths) / n;
  double sum = 1;
  for (int i = sine ? 21 : 20; i > 1; i -= 2) sum = 1 - sum * x * x / (i * (i - 1));
  return (negative ? -sum : sum) * (sine ? x : 1);
}

PHASOR_HOST_DEVICE constexpr double Sine(int k, int n) { return Cosine(4 * k + 3 * n, 4 * n); }

// The first factor to split n by: n itself if it is prime.
PHASOR_HOST_DEVICE constexpr int FirstFactor(int n) {
  if (n > 4 && n % 4 == 0) return 4;
  int factor = 2;
  while (n % factor != 0) ++factor;
  return factor;
}

// Multiplies by exp(-2 pi i k / n).
template <typename T, int k, int n, typename V>
PHASOR_HOST_DEVICE void Rotate(V& re, V& im) {
  constexpr T kCos = Cosine(k, n);
  constexpr T kSin = Sine(k, n);
  const V x = re;
  if constexpr (4 * k == n) {
    re = im, im = -x;
  } else if constexpr (2 * k == n) {
    re = -x, im = -im;
  } else if constexpr (k != 0 && kCos * kCos >= kSin * kSin) {
    // With one factor taken out, its products can fuse with the sums that follow.
    constexpr T kTan = Sine(k, n) / Cosine(k, n);
    re = (x + im * kTan) * kCos, im = (im - x * kTan) * kCos;
  } else if constexpr (k != 0) {
    constexpr T kCot = Cosine(k, n) / Sine(k, n);
    re = (im + x * kCot) * kSin, im = (im * kCot - x) * kSin;
  }
}

// The butterfly of radix 2, which also serves integers.
template <typename V>
PHASOR_HOST_DEVICE void SumAndDifference(V& a, V& b) {
  const V sum = a + b;
  b = a - b;
  a = sum;
}

// Pairs inputs j and p - j, whose coefficients are conjugates, for a quarter of the products.
template <typename T, int p, int kStride, typename V>
PHASOR_HOST_DEVICE void OddPrimeDft(V* re, V* im) {
  constexpr int kHalf = p / 2 + 1;
  V x[p], y[p];  // NOLINT(readability-isolate-declaration)
  Unroll<0, p>(
      [&](auto j) { x[j.value] = re[j.value * kStride], y[j.value] = im[j.value * kStride]; });
  Unroll<1, kHalf>([&](auto j) {
    SumAndDifference(x[j.value], x[p - j.value]);
    SumAndDifference(y[j.value], y[p - j.value]);
    re[0] += x[j.value], im[0] += y[j.value];
  });
  Unroll<1, kHalf>([&](auto output) {
    constexpr int k = decltype(output)::value;
    constexpr T kFirstCos = Cosine(k, p);
    constexpr T kFirstSin = Sine(k, p);
    V even_re = x[0] + x[1] * kFirstCos;
    V even_im = y[0] + y[1] * kFirstCos;
    V odd_re = y[p - 1] * kFirstSin;
    V odd_im = x[p - 1] * kFirstSin;
    Unroll<2, kHalf>([&](auto input) {
      constexpr int j = decltype(input)::value;
      constexpr T kCos = Cosine(j * k, p);
      constexpr T kSin = Sine(j * k, p);
      even_re += x[j] * kCos, even_im += y[j] * kCos;
      odd_re += y[p - j] * kSin, odd_im += x[p - j] * kSin;
    });
    re[k * kStride] = even_re + odd_re, im[k * kStride] = even_im - odd_im;
    re[(p - k) * kStride] = even_re - odd_re, im[(p - k) * kStride] = even_im + odd_im;
  });
}

// The DFT of the n elements that lie kStride apart.
template <typename T, int n, int kStride = 1, typename V>
PHASOR_HOST_DEVICE void Dft(V* re, V* im) {
  if constexpr (n == 2) {
    SumAndDifference(re[0], re[kStride]);
    SumAndDifference(im[0], im[kStride]);
  } else if constexpr (n > 2 && FirstFactor(n < 2 ? 2 : n) == n) {
    OddPrimeDft<T, n, kStride>(re, im);
  } else if constexpr (n > 2) {
    constexpr int a = FirstFactor(n);
    constexpr int b = n / a;
    V x[n], y[n];  // NOLINT(readability-isolate-declaration)
    Unroll<0, b>(
        [&](auto j) { Dft<T, a, b * kStride>(re + j.value * kStride, im + j.value * kStride); });
    Unroll<0, n>([&](auto index) {
      constexpr int i = decltype(index)::value;
      x[i] = re[i * kStride], y[i] = im[i * kStride];
      Rotate<T, (i / b) * (i % b), n>(x[i], y[i]);
    });
    Unroll<0, a>([&](auto k) { Dft<T, b>(x + k.value * b, y + k.value * b); });
    Unroll<0, n>([&](auto index) {
      constexpr int i = decltype(index)::value;
      constexpr int k = i / b + i % b * a;
      re[k * kStride] = x[i], im[k * kStride] = y[i];
    });
  }
}

// The Kronecker product of DFTs of the given radices, most significant digit first.
template <typename T, int kRadix, int... kRest, typename V>
PHASOR_HOST_DEVICE void Kronecker(V* re, V* im) {
  constexpr int kStride = (1 * ... * kRest);
  Unroll<0, kStride>([&](auto j) { Dft<T, kRadix, kStride>(re + j.value, im + j.value); });
  if constexpr (kStride > 1) {
    Unroll<0, kRadix>(
        [&](auto k) { Kronecker<T, kRest...>(re + k.value * kStride, im + k.value * kStride); });
  }
}

// The same for radix 2 alone, on n real or integer elements.
template <int n, typename V>
PHASOR_HOST_DEVICE void Walsh(V* values) {
  if constexpr (n > 1) {
    Unroll<0, n / 2>([&](auto j) { SumAndDifference(values[j.value], values[j.value + n / 2]); });
    Walsh<n / 2>(values);
    Walsh<n / 2>(values + n / 2);
  }
}

}  // namespace phasor::butterfly

#endif  // PHASOR_BUTTERFLY_H_
