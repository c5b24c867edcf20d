#include <algorithm>

#include "client/cli/command.h"
#include "client/cli/inputs.h"

namespace phasor::cli {
namespace {

template <typename WaveOperation>
void DeclareBeam(Syntax& syntax, WaveOperation& beam) {
  syntax.Value("--sampling", "A,B", beam.sampling, "The step between rows, and between columns");
  syntax.Value("--wavelength", "L", beam.wavelength, "In vacuum. All lengths share one unit");
  syntax.Value("--energy", "EV", beam.energy, "Or an electron's energy; lengths are in angstrom");
  syntax.Value("--tilt-mrad", "A,B", beam.tilt_mrad, "The beam's tilt along each axis");
}

template <typename WaveOperation>
void DeclareOptics(Syntax& syntax, WaveOperation& optics) {
  DeclareBeam(syntax, optics);
  const auto take_distance = [&optics](const std::string& text) {
    const bool list = text.find(',') != std::string::npos;
    return list ? Parse(text, optics.distances) : Parse(text, optics.distance);
  };
  syntax.Add({"--distance", "Z[,Z...]", "A list adds a leading axis", take_distance}).required =
      true;
  syntax.Choice("--kind", optics.kind,
                {{"fresnel", PropagatorKind::kFresnel},
                 {"angular-spectrum", PropagatorKind::kAngularSpectrum}},
                "The transfer function; by default Fresnel's");
  syntax.Value("--index", "N", optics.index, "The refractive index; by default 1");
  syntax.Flag("--antialias", optics.antialias, "A soft aperture at 2/3 of the Nyquist frequency");
  syntax.Flag("--band-limit", optics.band_limit, "Matsushima's band limit");
}

class PropagatorCommand : public Command {
 public:
  PropagatorCommand() : Command("propagator", "A transfer function, in unshifted FFT order") {
    syntax_.Value("--shape", "R,C", propagator_.shape, "The rows and columns of the grid");
    frequencies_.Declare(syntax_, "k0", "Or the frequencies of the rows");
    frequencies_.Declare(syntax_, "k1", "And of the columns");
    DeclareOptics(syntax_, propagator_);
    DeclareDType(propagator_.dtype);
    outputs_.Declare(syntax_, 1);
  }

  absl::Status Run(const Session& session) override {
    std::vector<Input> inputs;
    PHASOR_RETURN_IF_ERROR(frequencies_.ReadInto(inputs));
    return session.Run(propagator_, std::move(inputs), outputs_);
  }

 private:
  GeneratePropagator propagator_;
  OptionalInputs frequencies_;
  Outputs outputs_;
};

class PropagateCommand : public Command {
 public:
  PropagateCommand() : Command("propagate", "Carry fields through open space") {
    inputs_.Declare(syntax_, "IN", "Fields [..., rows, columns]");
    DeclareOptics(syntax_, propagate_);
    syntax_.Flag("--periodic", propagate_.periodic, "Light that leaves the grid comes back in");
    syntax_.Value("--pad", "R,C", propagate_.pad, "Periodic on this larger grid, and cropped back");
    DeclareDType(propagate_.dtype);
    outputs_.Declare(syntax_, 1);
  }

  absl::Status Run(const Session& session) override {
    PHASOR_ASSIGN_OR_RETURN(std::vector<Input> inputs, inputs_.Read(1, 1));
    return session.Run(propagate_, std::move(inputs), outputs_);
  }

 private:
  Propagate propagate_;
  OrderedInputs inputs_;
  Outputs outputs_;
};

class MultisliceCommand : public Command {
 public:
  MultisliceCommand() : Command("multislice", "Carry waves through a stack of slices") {
    stack_.Declare(syntax_, "POTENTIAL", "[configuration?, slice, rows, columns]");
    syntax_.Flag("--transmission", transmission_, "The input holds transmission functions instead");
    DeclareBeam(syntax_, job_);
    syntax_.Value("--sigma", "S", job_.sigma, "The interaction constant: t = exp(i S potential)");
    syntax_.Value("--thickness", "DZ[,DZ...]", job_.thickness, "Of every slice, or of each");
    syntax_.Value("--slices", "I[,I...]", job_.slices, "The slices to cross; by default each once");
    syntax_.Flag("--no-antialias", job_.no_antialias, "Leave out the 2/3 aperture");
    others_.Declare(syntax_, "wave", "The waves or the probe; by default a plane wave");
    others_.Declare(syntax_, "positions", "Where to put the probe: [position, 2]");
    others_.Declare(syntax_, "propagator", "A transfer function of your own");
    others_.Declare(syntax_, "detectors", "Give intensities under masks [detector, rows, columns]");
    syntax_.Value("--patterns", "R,C", job_.pattern_shape, "Give centred diffraction patterns");
    syntax_.Flag("--waves", job_.waves, "Give the waves too, beside intensities or patterns");
    syntax_.Value("--depths", "N[,N...]", job_.depths, "Give the waves after these many slices");
    DeclareDType(job_.dtype);
    outputs_.Declare(syntax_, 0);
  }

  absl::Status Run(const Session& session) override {
    PHASOR_ASSIGN_OR_RETURN(std::vector<Input> inputs, stack_.Read(1, 1));
    inputs[0] = Input(transmission_ ? "transmission" : "potential", inputs[0]);
    PHASOR_RETURN_IF_ERROR(others_.ReadInto(inputs));
    // A job may take hours, after which it is too late to ask for a file.
    outputs_.Expect(ResultShapes(inputs));
    return session.Run(job_, std::move(inputs), outputs_);
  }

 private:
  // Empty if the stack has a rank that the worker will refuse.
  std::vector<Shape> ResultShapes(const std::vector<Input>& inputs) const {
    const Shape& stack = inputs[0].array().shape();
    if (stack.size() != 3 && stack.size() != 4) return {};
    // The first axis of the input `name`, if that was given and has this rank.
    const auto first_axis = [&](const char* name, size_t rank) {
      const auto input = std::ranges::find(inputs, name, &Input::name);
      const bool found = input != inputs.end() && input->array().shape().size() == rank;
      return found ? Shape{input->array().shape()[0]} : Shape();
    };
    Shape batch = first_axis("positions", 2);
    if (batch.empty()) batch = first_axis("wave", 3);

    const bool detects = std::ranges::count(inputs, "detectors", &Input::name) > 0;
    const Shape& pattern = job_.pattern_shape;
    std::vector<Shape> shapes;
    if (job_.waves || !job_.depths.empty() || (!detects && pattern.empty())) {
      Shape& waves = shapes.emplace_back(stack.end() - 2, stack.end());
      if (!job_.depths.empty()) waves.insert(waves.begin(), std::ssize(job_.depths));
      if (stack.size() == 4) waves.insert(waves.begin(), stack[0]);
    }
    if (detects) shapes.push_back(first_axis("detectors", 3));
    if (!pattern.empty()) shapes.push_back(pattern);
    for (Shape& shape : shapes) shape.insert(shape.begin(), batch.begin(), batch.end());
    return shapes;
  }

  Multislice job_;
  bool transmission_ = false;
  OrderedInputs stack_;
  OptionalInputs others_;
  Outputs outputs_;
};

}  // namespace

void AddWaveCommands(Commands& commands) {
  commands.push_back(std::make_unique<PropagatorCommand>());
  commands.push_back(std::make_unique<PropagateCommand>());
  commands.push_back(std::make_unique<MultisliceCommand>());
}

}  // namespace phasor::cli
