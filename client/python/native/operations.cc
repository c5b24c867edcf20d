#include <utility>

#include "bindings.h"
#include "keywords.h"

namespace phasor::python {
namespace {

// Defines the function `name`, which makes an Op of its keywords with read(keywords, op).
template <typename Op>
void Define(nb::module_& module, const char* name, void (*read)(const Keywords&, Op&)) {
  module.def(name, [read](const nb::kwargs& keywords) {
    Op op;
    read(Keywords(keywords), op);
    return AnyOperation{std::move(op)};
  });
}

#define PHASOR_READ(field, ...) in.Read(#field, op.field __VA_OPT__(, {__VA_ARGS__}))

template <typename Op>
void ReadOptics(const Keywords& in, Op& op) {
  PHASOR_READ(sampling), PHASOR_READ(wavelength), PHASOR_READ(energy), PHASOR_READ(distance);
  PHASOR_READ(distances), PHASOR_READ(index), PHASOR_READ(tilt_mrad), PHASOR_READ(antialias);
  PHASOR_READ(band_limit), PHASOR_READ(dtype), PHASOR_READ(kind, "fresnel", "angular-spectrum");
}

void BindComputations(nb::module_& module) {
  Define<Fft>(module, "fft", [](const Keywords& in, Fft& op) {
    PHASOR_READ(axes), PHASOR_READ(inverse), PHASOR_READ(real), PHASOR_READ(lengths);
    PHASOR_READ(norm), PHASOR_READ(shift), PHASOR_READ(dtype);
  });
  Define<RealPairFft>(module, "real_pair_fft", [](const Keywords& in, RealPairFft& op) {
    PHASOR_READ(axes), PHASOR_READ(split), PHASOR_READ(norm), PHASOR_READ(dtype);
  });
  Define<Chrestenson>(module, "chrestenson", [](const Keywords& in, Chrestenson& op) {
    PHASOR_READ(radix), PHASOR_READ(radices), PHASOR_READ(phase), PHASOR_READ(modulus);
    PHASOR_READ(inverse), PHASOR_READ(norm), PHASOR_READ(exact), PHASOR_READ(dtype);
    PHASOR_READ(order, "natural", "paley", "sequency");
  });
  Define<GeneratePropagator>(module, "propagator", [](const Keywords& in, GeneratePropagator& op) {
    ReadOptics(in, op), PHASOR_READ(shape);
  });
  Define<Propagate>(module, "propagate", [](const Keywords& in, Propagate& op) {
    ReadOptics(in, op), PHASOR_READ(periodic), PHASOR_READ(pad);
  });
  Define<Multislice>(module, "multislice", [](const Keywords& in, Multislice& op) {
    PHASOR_READ(sampling), PHASOR_READ(wavelength), PHASOR_READ(sigma), PHASOR_READ(energy);
    PHASOR_READ(thickness), PHASOR_READ(slices), PHASOR_READ(tilt_mrad), PHASOR_READ(no_antialias);
    PHASOR_READ(waves), PHASOR_READ(depths), PHASOR_READ(pattern_shape), PHASOR_READ(dtype);
  });
  Define<Evaluate>(module, "evaluate", [](const Keywords& in, Evaluate& op) {
    PHASOR_READ(formula), PHASOR_READ(scalars), PHASOR_READ(dtype);
  });
  Define<Matrix2Op>(module, "matrix2", [](const Keywords& in, Matrix2Op& op) {
    PHASOR_READ(adjoint_a), PHASOR_READ(adjoint_b), PHASOR_READ(axis), PHASOR_READ(dtype);
    PHASOR_READ(operation, "product", "sandwich", "apply", "determinant", "trace", "inverse",
                "chain");
  });
}

void BindArraySteps(nb::module_& module) {
  Define<Reshape>(module, "reshape", [](const Keywords& in, Reshape& op) { PHASOR_READ(shape); });
  Define<Transpose>(module, "transpose",
                    [](const Keywords& in, Transpose& op) { PHASOR_READ(axes); });
  Define<Slice>(module, "slice", [](const Keywords& in, Slice& op) {
    PHASOR_READ(axis), PHASOR_READ(start), PHASOR_READ(stop), PHASOR_READ(step);
  });
  Define<Take>(module, "take", [](const Keywords& in, Take& op) { PHASOR_READ(axis); });
  Define<Pad>(module, "pad",
              [](const Keywords& in, Pad& op) { PHASOR_READ(before), PHASOR_READ(after); });
  Define<Shift>(module, "shift",
                [](const Keywords& in, Shift& op) { PHASOR_READ(axes), PHASOR_READ(inverse); });
  Define<Cast>(module, "cast", [](const Keywords& in, Cast& op) { PHASOR_READ(dtype); });
  Define<Grid>(module, "grid", [](const Keywords& in, Grid& op) {
    PHASOR_READ(shape), PHASOR_READ(axis), PHASOR_READ(sampling);
    PHASOR_READ(kind, "coordinates", "centered-coordinates", "frequencies");
  });
  Define<Reduce>(module, "reduce", [](const Keywords& in, Reduce& op) {
    PHASOR_READ(axes), PHASOR_READ(keep_dims);
    PHASOR_READ(kind, "sum", "mean", "min", "max", "argmax");
  });
  Define<TopK>(module, "top_k",
               [](const Keywords& in, TopK& op) { PHASOR_READ(k), PHASOR_READ(axis); });
  Define<Histogram>(module, "histogram", [](const Keywords& in, Histogram& op) {
    PHASOR_READ(bins), PHASOR_READ(low), PHASOR_READ(high), PHASOR_READ(axes);
  });
}

#undef PHASOR_READ

}  // namespace

void BindOperations(nb::module_& module) {
  const nb::class_<AnyOperation> opaque(module, "Operation");
  BindComputations(module);
  BindArraySteps(module);
}

}  // namespace phasor::python
