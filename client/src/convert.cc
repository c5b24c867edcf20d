// One Put for each operation. The SDK's enumerations have the protocol's numbers.
#include "client/src/convert.h"

#include "absl/strings/str_cat.h"
#include "client/src/array_access.h"

namespace phasor::sdk {
namespace {

// Has an RPC, and so a field in Call as well as in Step.
template <typename Message>
concept CallOrStep = std::same_as<Message, v1::Call> || std::same_as<Message, v1::Step>;

v1::DType ToProtoOrUnset(std::optional<DType> dtype) { return ToProto(dtype.value_or(DType{})); }

template <typename T>
void Fill(google::protobuf::RepeatedField<T>* field, const std::vector<T>& values) {
  field->Add(values.begin(), values.end());
}

void Put(const Fft& from, CallOrStep auto& message) {
  v1::Fft& to = *message.mutable_fft();
  Fill(to.mutable_axes(), from.axes);
  to.set_inverse(from.inverse);
  to.set_real(from.real);
  Fill(to.mutable_lengths(), from.lengths);
  to.set_norm(static_cast<v1::Norm>(from.norm));
  to.set_shift(from.shift);
  to.set_dtype(ToProtoOrUnset(from.dtype));
}

void Put(const RealPairFft& from, CallOrStep auto& message) {
  v1::RealPairFft& to = *message.mutable_real_pair_fft();
  Fill(to.mutable_axes(), from.axes);
  to.set_split(from.split);
  to.set_norm(static_cast<v1::Norm>(from.norm));
  to.set_dtype(ToProtoOrUnset(from.dtype));
}

void Put(const Chrestenson& from, CallOrStep auto& message) {
  v1::Chrestenson& to = *message.mutable_chrestenson();
  to.set_radix(from.radix);
  Fill(to.mutable_radices(), from.radices);
  to.set_phase(from.phase);
  to.set_modulus(from.modulus);
  to.set_inverse(from.inverse);
  to.set_norm(static_cast<v1::Norm>(from.norm));
  to.set_order(static_cast<v1::Chrestenson::Order>(from.order));
  to.set_exact(from.exact);
  to.set_dtype(ToProtoOrUnset(from.dtype));
}

void PutOptics(const auto& from, v1::Optics& to) {
  Fill(to.mutable_sampling(), from.sampling);
  to.set_wavelength(from.wavelength);
  to.set_energy(from.energy);
  if (from.distance) to.set_distance(*from.distance);
  Fill(to.mutable_distances(), from.distances);
  to.set_kind(static_cast<v1::Optics::Kind>(from.kind));
  if (from.index) to.set_index(*from.index);
  Fill(to.mutable_tilt_mrad(), from.tilt_mrad);
  to.set_antialias(from.antialias);
  to.set_band_limit(from.band_limit);
}

void Put(const GeneratePropagator& from, CallOrStep auto& message) {
  v1::GeneratePropagator& to = *message.mutable_generate_propagator();
  Fill(to.mutable_shape(), from.shape);
  PutOptics(from, *to.mutable_optics());
  to.set_dtype(ToProtoOrUnset(from.dtype));
}

void Put(const Propagate& from, CallOrStep auto& message) {
  v1::Propagate& to = *message.mutable_propagate();
  PutOptics(from, *to.mutable_optics());
  to.set_periodic(from.periodic);
  Fill(to.mutable_pad(), from.pad);
  to.set_dtype(ToProtoOrUnset(from.dtype));
}

void Put(const Multislice& from, CallOrStep auto& message) {
  v1::Multislice& to = *message.mutable_multislice();
  Fill(to.mutable_sampling(), from.sampling);
  to.set_wavelength(from.wavelength);
  to.set_sigma(from.sigma);
  to.set_energy(from.energy);
  Fill(to.mutable_thickness(), from.thickness);
  Fill(to.mutable_slices(), from.slices);
  Fill(to.mutable_tilt_mrad(), from.tilt_mrad);
  to.set_no_antialias(from.no_antialias);
  to.set_waves(from.waves);
  Fill(to.mutable_depths(), from.depths);
  Fill(to.mutable_pattern_shape(), from.pattern_shape);
  to.set_dtype(ToProtoOrUnset(from.dtype));
}

void PutScalar(const Scalar& from, v1::Scalar& to) {
  if (const auto* integer = std::get_if<int64_t>(&from)) to.set_integer(*integer);
  if (const auto* real = std::get_if<double>(&from)) to.set_real(*real);
  if (const auto* complex = std::get_if<std::complex<double>>(&from)) {
    to.mutable_complex()->set_real(complex->real());
    to.mutable_complex()->set_imag(complex->imag());
  }
}

void Put(const Evaluate& from, CallOrStep auto& message) {
  v1::Evaluate& to = *message.mutable_evaluate();
  to.set_formula(from.formula);
  for (const auto& [name, scalar] : from.scalars) PutScalar(scalar, (*to.mutable_scalars())[name]);
  to.set_dtype(ToProtoOrUnset(from.dtype));
}

void Put(const Matrix2Op& from, CallOrStep auto& message) {
  v1::Matrix2& to = *message.mutable_matrix2();
  to.set_operation(static_cast<v1::Matrix2::Operation>(from.operation));
  to.set_adjoint_a(from.adjoint_a);
  to.set_adjoint_b(from.adjoint_b);
  if (from.axis) to.set_axis(*from.axis);
  to.set_dtype(ToProtoOrUnset(from.dtype));
}

void Put(const Reshape& from, v1::Step& step) {
  Fill(step.mutable_reshape()->mutable_shape(), from.shape);
}

void Put(const Transpose& from, v1::Step& step) {
  Fill(step.mutable_transpose()->mutable_axes(), from.axes);
}

void Put(const Slice& from, v1::Step& step) {
  v1::Slice& to = *step.mutable_slice();
  to.set_axis(from.axis);
  if (from.start) to.set_start(*from.start);
  if (from.stop) to.set_stop(*from.stop);
  if (from.step) to.set_step(*from.step);
}

void Put(const Take& from, v1::Step& step) { step.mutable_take()->set_axis(from.axis); }

void Put(const Pad& from, v1::Step& step) {
  Fill(step.mutable_pad()->mutable_before(), from.before);
  Fill(step.mutable_pad()->mutable_after(), from.after);
}

void Put(const Shift& from, v1::Step& step) {
  Fill(step.mutable_shift()->mutable_axes(), from.axes);
  step.mutable_shift()->set_inverse(from.inverse);
}

void Put(const Cast& from, v1::Step& step) { step.mutable_cast()->set_dtype(ToProto(from.dtype)); }

void Put(const Grid& from, v1::Step& step) {
  v1::Grid& to = *step.mutable_grid();
  to.set_kind(static_cast<v1::Grid::Kind>(from.kind));
  Fill(to.mutable_shape(), from.shape);
  to.set_axis(from.axis);
  to.set_sampling(from.sampling);
}

void Put(const Reduce& from, v1::Step& step) {
  v1::Reduce& to = *step.mutable_reduce();
  to.set_kind(static_cast<v1::Reduce::Kind>(from.kind));
  Fill(to.mutable_axes(), from.axes);
  to.set_keep_dims(from.keep_dims);
}

void Put(const TopK& from, v1::Step& step) {
  step.mutable_top_k()->set_k(from.k);
  step.mutable_top_k()->set_axis(from.axis);
}

void Put(const Histogram& from, v1::Step& step) {
  v1::Histogram& to = *step.mutable_histogram();
  to.set_bins(from.bins);
  to.set_low(from.low);
  to.set_high(from.high);
  Fill(to.mutable_axes(), from.axes);
}

v1::Step& AddOnlyStep(v1::Call& call) {
  v1::Step& step = *call.mutable_program()->add_steps();
  for (v1::Array& input : *call.mutable_inputs()) {
    if (input.name().empty()) {
      input.set_name(absl::StrCat("input", step.inputs_size() + 1));
      step.add_inputs(input.name());
    } else {
      (*step.mutable_named_inputs())[input.name()] = input.name();
    }
  }
  return step;
}

}  // namespace

void SetOperation(const Operation& operation, v1::Step& step) {
  std::visit([&](const auto& parameters) { Put(parameters, step); }, operation);
}

void SetOperation(const Operation& operation, v1::Call& call) {
  const auto put = [&](const auto& parameters) {
    if constexpr (requires { Put(parameters, call); }) {
      Put(parameters, call);
    } else {
      Put(parameters, AddOnlyStep(call));
    }
  };
  std::visit(put, operation);
}

}  // namespace phasor::sdk
