#include "client/cli/command.h"
#include "client/cli/inputs.h"

namespace phasor::cli {
namespace {

void DeclareNorm(Syntax& syntax, Norm& norm) {
  syntax.Choice(
      "--norm", norm,
      {{"backward", Norm::kBackward}, {"ortho", Norm::kOrtho}, {"forward", Norm::kForward}},
      "Which direction carries the factor 1/n, as in NumPy");
}

void DeclareAxes(Syntax& syntax, std::vector<int>& axes) {
  syntax.Value("--axes", "A[,A...]", axes, "The axes to transform; by default the last");
}

class FftCommand : public Command {
 public:
  FftCommand() : Command("fft", "A discrete Fourier transform, with NumPy's conventions") {
    inputs_.Declare(syntax_, "IN", "The array to transform");
    DeclareAxes(syntax_, fft_.axes);
    syntax_.Flag("--inverse", fft_.inverse, "Transform back");
    syntax_.Flag("--real", fft_.real, "Real values to a half spectrum, or back with --inverse");
    syntax_.Value("--length", "N[,N...]", fft_.lengths, "NumPy's s: crop or pad each axis to this");
    DeclareNorm(syntax_, fft_.norm);
    syntax_.Flag("--shift", fft_.shift, "The spectrum has its zero frequency in the centre");
    DeclareDType(fft_.dtype);
    outputs_.Declare(syntax_, 1);
  }

  absl::Status Run(const Session& session) override {
    PHASOR_ASSIGN_OR_RETURN(std::vector<Input> inputs, inputs_.Read(1, 1));
    return session.Run(fft_, std::move(inputs), outputs_);
  }

 private:
  Fft fft_;
  OrderedInputs inputs_;
  Outputs outputs_;
};

class PairCommand : public Command {
 public:
  PairCommand() : Command("pair", "The full spectra of two real arrays") {
    inputs_.Declare(syntax_, "IN", "The arrays A and B, or Z with --split");
    DeclareAxes(syntax_, pair_.axes);
    syntax_.Flag("--split", pair_.split, "Take Z = FFT(A + iB), and only separate it");
    DeclareNorm(syntax_, pair_.norm);
    DeclareDType(pair_.dtype);
    outputs_.Declare(syntax_, 2);
  }

  absl::Status Run(const Session& session) override {
    const size_t count = pair_.split ? 1 : 2;
    PHASOR_ASSIGN_OR_RETURN(std::vector<Input> inputs, inputs_.Read(count, count));
    return session.Run(pair_, std::move(inputs), outputs_);
  }

 private:
  RealPairFft pair_;
  OrderedInputs inputs_;
  Outputs outputs_;
};

class ChrestensonCommand : public Command {
 public:
  ChrestensonCommand() : Command("chrestenson", "A Chrestenson spectrum; Walsh's at radix 2") {
    using enum Chrestenson::Order;
    inputs_.Declare(syntax_, "IN", "The array to transform along its last axis");
    syntax_.Value("--radix", "P", spectrum_.radix, "The radix of every digit");
    syntax_.Value("--radices", "P[,P...]", spectrum_.radices, "Or of each, most significant first");
    syntax_.Flag("--phase", spectrum_.phase, "The input is a truth vector f: z = exp(2 pi i f/M)");
    syntax_.Value("--modulus", "M", spectrum_.modulus, "For --phase; by default the radix");
    syntax_.Flag("--inverse", spectrum_.inverse, "Transform back");
    DeclareNorm(syntax_, spectrum_.norm);
    syntax_.Choice("--order", spectrum_.order,
                   {{"natural", kNatural}, {"paley", kPaley}, {"sequency", kSequency}},
                   "The order of the spectrum");
    syntax_.Flag("--exact", spectrum_.exact, "Integers from integers, for one radix");
    DeclareDType(spectrum_.dtype);
    outputs_.Declare(syntax_, 1);
  }

  absl::Status Run(const Session& session) override {
    PHASOR_ASSIGN_OR_RETURN(std::vector<Input> inputs, inputs_.Read(1, 1));
    return session.Run(spectrum_, std::move(inputs), outputs_);
  }

 private:
  Chrestenson spectrum_;
  OrderedInputs inputs_;
  Outputs outputs_;
};

}  // namespace

void AddTransformCommands(Commands& commands) {
  commands.push_back(std::make_unique<FftCommand>());
  commands.push_back(std::make_unique<PairCommand>());
  commands.push_back(std::make_unique<ChrestensonCommand>());
}

}  // namespace phasor::cli
