#ifndef PHASOR_OPERATIONS_H_
#define PHASOR_OPERATIONS_H_

// The parameters of each operation, with the names of its inputs and outputs in order. A negative
// axis counts from the end. A `dtype` sets the precision of the computation and of its result.
// Pairs are (rows, columns), and all lengths share one unit.

#include <complex>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "phasor/dtype.h"

namespace phasor {

// Which direction of a transform carries the factor 1/n, as in NumPy.
enum class Norm : uint8_t { kBackward = 1, kOrtho, kForward };

// A discrete Fourier transform with NumPy's conventions. In: `input`. Out: `output`.
struct Fft {
  std::vector<int> axes{};  // The last by default, or as many of the last as there are lengths.
  bool inverse = false;
  bool real = false;               // Real to half spectrum, or back if `inverse`.
  std::vector<int64_t> lengths{};  // NumPy's `s`.
  Norm norm = Norm::kBackward;
  bool shift = false;  // Centres the spectrum.
  std::optional<DType> dtype{};
};

// The full spectra of two real arrays of one shape. In: `a`, `b`. Out: `a`, `b`.
struct RealPairFft {
  std::vector<int> axes{};  // The last by default.
  bool split = false;       // Takes `z` = FFT(a + ib) instead, and only separates it.
  Norm norm = Norm::kBackward;
  std::optional<DType> dtype{};
};

// W(u) = sum of z(x) exp(-2 pi i sum of u_j x_j / p_j) along the last axis.
// In: `input`. Out: `output`.
struct Chrestenson {
  enum class Order : uint8_t { kNatural = 1, kPaley, kSequency };

  int radix = 0;               // Give this or `radices`.
  std::vector<int> radices{};  // Most significant digit first.
  bool phase = false;          // The input is a truth vector f, and z = exp(2 pi i f / modulus).
  int modulus = 0;             // The radix by default.
  bool inverse = false;
  Norm norm = Norm::kBackward;
  Order order = Order::kNatural;
  bool exact = false;  // Integers from integers; a radix p above 2 adds a last axis of p counts.
  std::optional<DType> dtype{};
};

enum class PropagatorKind : uint8_t { kFresnel = 1, kAngularSpectrum };

// A transfer function, in unshifted FFT order. The optics are as for Propagate.
// In: nothing, or the frequency vectors `k0` and `k1` in place of `shape`. Out: `output`.
struct GeneratePropagator {
  Shape shape{};
  std::vector<double> sampling{};
  double wavelength = 0;
  double energy = 0;
  std::optional<double> distance{};
  std::vector<double> distances{};
  PropagatorKind kind = PropagatorKind::kFresnel;
  std::optional<double> index{};
  std::vector<double> tilt_mrad{};
  bool antialias = false;
  bool band_limit = false;
  std::optional<DType> dtype{};  // Complex64 by default.
};

// Carries fields [..., rows, columns] through free space, which is open by default.
// In: `input`. Out: `output`.
struct Propagate {
  std::vector<double> sampling{};    // A pair, or one value for both axes.
  double wavelength = 0;             // In vacuum.
  double energy = 0;                 // An electron's, in eV, instead; lengths are then in angstrom.
  std::optional<double> distance{};  // Give this or `distances`.
  std::vector<double> distances{};   // Adds a leading axis to the result.
  PropagatorKind kind = PropagatorKind::kFresnel;
  std::optional<double> index{};  // Refractive; 1 by default.
  std::vector<double> tilt_mrad{};
  bool antialias = false;   // A soft aperture at 2/3 of the Nyquist frequency.
  bool band_limit = false;  // Matsushima's.
  bool periodic = false;
  Shape pad{};  // Periodic on a grid of this shape, and cropped back.
  std::optional<DType> dtype{};
};

// wave <- IFFT(P FFT(t wave)) through a stack of slices, on a periodic grid.
// In: `potential` or `transmission`; optionally `wave`, `positions`, `detectors`, `propagator`.
// Out: those of `waves`, `intensities` and `patterns` that are asked for.
struct Multislice {
  std::vector<double> sampling{};
  double wavelength = 0;
  double sigma = 0;                 // t = exp(i sigma potential).
  double energy = 0;                // In eV, in place of `wavelength` and `sigma`.
  std::vector<double> thickness{};  // One for all, or one for each slice of the stack.
  std::vector<int> slices{};        // The slices to cross, in order; each once by default.
  std::vector<double> tilt_mrad{};
  bool no_antialias = false;
  bool waves = false;         // Gives `waves` even beside other outputs.
  std::vector<int> depths{};  // Rising counts of slices crossed, in place of the exit wave.
  Shape pattern_shape{};      // Asks for centred diffraction patterns, cropped to this.
  std::optional<DType> dtype{};
};

// Weakly typed, like Python's numbers.
using Scalar = std::variant<int64_t, double, std::complex<double>>;
using Scalars = std::map<std::string, Scalar>;

// A formula in NumPy's spelling, such as "exp(1j*k*r)/r". In: arrays by name. Out: `output`.
struct Evaluate {
  std::string formula{};
  Scalars scalars{};
  std::optional<DType> dtype{};
};

// The Matrix2 operation (phasor::Matrix2 is the matrix type of <phasor/matrix2.h>): algebra on
// arrays [..., 2, 2], with broadcasting. In: `a`, `b`, `c`. Out: `output`.
struct Matrix2Op {
  enum class Operation : uint8_t {
    kProduct = 1,  // a b.
    kSandwich,     // a b c^H; `c` is `a` by default.
    kApply,        // a times the vectors b [..., 2].
    kDeterminant,
    kTrace,
    kInverse,  // Also gives `singular`.
    kChain,    // a[0] a[1] ... a[n-1] along `axis`.
  };

  Operation operation = Operation::kProduct;
  bool adjoint_a = false;
  bool adjoint_b = false;
  std::optional<int> axis{};  // The one before the matrices by default.
  std::optional<DType> dtype{};
};

// Unless they say otherwise, the rest take `input` and give `output`.

struct Reshape {
  Shape shape{};  // One extent may be -1.
};

struct Transpose {
  std::vector<int> axes{};  // Reversed by default.
};

// Python's start:stop:step along one axis.
struct Slice {
  int axis = 0;
  std::optional<int64_t> start{};
  std::optional<int64_t> stop{};
  std::optional<int64_t> step{};
};

// NumPy's take. In: `input`, `indices`.
struct Take {
  int axis = 0;
};

// Adds zeros to as many of the last axes as there are entries.
struct Pad {
  std::vector<int64_t> before{};
  std::vector<int64_t> after{};
};

// NumPy's fftshift, or ifftshift if `inverse`.
struct Shift {
  std::vector<int> axes{};  // All by default.
  bool inverse = false;
};

struct Cast {
  DType dtype{};
};

// One axis of a grid, in float64, shaped to broadcast against `shape`. Takes no input.
struct Grid {
  enum class Kind : uint8_t { kCoordinates = 1, kCenteredCoordinates, kFrequencies };

  Kind kind = Kind::kCoordinates;
  Shape shape{};
  int axis = 0;
  double sampling = 1;
};

struct Reduce {
  enum class Kind : uint8_t { kSum = 1, kMean, kMin, kMax, kArgmax };

  Kind kind = Kind::kSum;
  std::vector<int> axes{};  // All by default.
  bool keep_dims = false;
};

// The k greatest along an axis, greatest first. Out: `values`, `indices`.
struct TopK {
  int64_t k = 1;
  int axis = -1;
};

// NumPy's histogram with equal bins. The counts replace `axes`, as a last axis.
struct Histogram {
  int64_t bins = 0;
  double low = 0;
  double high = 0;
  std::vector<int> axes{};  // All by default.
};

// Each can be a call of its own or a step of a Program.
using Operation = std::variant<Fft, RealPairFft, Chrestenson, GeneratePropagator, Propagate,
                               Multislice, Evaluate, Matrix2Op, Reshape, Transpose, Slice, Take,
                               Pad, Shift, Cast, Grid, Reduce, TopK, Histogram>;

}  // namespace phasor

#endif  // PHASOR_OPERATIONS_H_
