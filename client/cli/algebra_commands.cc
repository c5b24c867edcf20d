#include <algorithm>
#include <cstdio>

#include "absl/strings/str_format.h"
#include "client/cli/command.h"
#include "client/cli/inputs.h"
#include "client/files/file.h"
#include "client/load/load.h"

namespace phasor::cli {
namespace {

class EvalCommand : public Command {
 public:
  EvalCommand() : Command("eval", "A formula in NumPy's spelling, over arrays and numbers") {
    syntax_.Value("FORMULA", "TEXT", formula_.formula, "Such as 'exp(1j*k*r)/r'").required = true;
    inputs_.Declare(syntax_);
    DeclareDType(formula_.dtype);
    outputs_.Declare(syntax_, 1);
  }

  absl::Status Run(const Session& session) override {
    formula_.scalars = inputs_.numbers();
    PHASOR_ASSIGN_OR_RETURN(std::vector<Input> inputs, inputs_.ReadArrays());
    return session.Run(formula_, std::move(inputs), outputs_);
  }

 private:
  Evaluate formula_;
  NamedInputs inputs_;
  Outputs outputs_;
};

void WarnOfSingular(const Array& flags) {
  const auto* first = static_cast<const uint8_t*>(flags.data());
  const int64_t count = flags.size() - std::count(first, first + flags.size(), 0);
  if (count == 0) return;
  absl::FPrintF(stderr, "phasor: %d of %d matrices are singular, and their inverses are NaN\n",
                count, flags.size());
}

class Matrix2Command : public Command {
 public:
  Matrix2Command() : Command("matrix2", "Algebra on arrays [..., 2, 2], with broadcasting") {
    using enum Matrix2Op::Operation;
    syntax_
        .Choice("OPERATION", algebra_.operation,
                {{"product", kProduct},
                 {"sandwich", kSandwich},
                 {"apply", kApply},
                 {"determinant", kDeterminant},
                 {"trace", kTrace},
                 {"inverse", kInverse},
                 {"chain", kChain}},
                "A second -o after inverse saves which matrices are singular")
        .required = true;
    inputs_.Declare(syntax_, "IN", "A; B for product, apply and sandwich; C for A B C^H");
    syntax_.Flag("--adjoint-a", algebra_.adjoint_a, "Use the conjugate transpose of A");
    syntax_.Flag("--adjoint-b", algebra_.adjoint_b, "Use the conjugate transpose of B");
    syntax_.Value("--axis", "A", algebra_.axis,
                  "For chain; by default the one before the matrices");
    DeclareDType(algebra_.dtype);
    outputs_.Declare(syntax_, 0);
  }

  absl::Status Run(const Session& session) override {
    PHASOR_ASSIGN_OR_RETURN(std::vector<Input> inputs, inputs_.Read(1, 3));
    const bool inverts = algebra_.operation == Matrix2Op::Operation::kInverse;
    outputs_.Expect(inverts && outputs_.Saves(1) ? 2 : 1);
    const auto run = [&](const Client& client, CallOptions options) {
      return client.Run(algebra_, std::move(inputs), std::move(options));
    };
    PHASOR_ASSIGN_OR_RETURN(const Result result, session.Call(outputs_, run));
    std::vector<Result::Output> results = result.outputs();
    if (const absl::StatusOr<Array> singular = result.Find("singular"); singular.ok()) {
      WarnOfSingular(*singular);
      if (!outputs_.Saves(1)) results.pop_back();
    }
    return outputs_.Deliver(results);
  }

 private:
  Matrix2Op algebra_;
  OrderedInputs inputs_;
  Outputs outputs_;
};

class RunCommand : public Command {
 public:
  RunCommand() : Command("run", "A program of several steps, in one call") {
    syntax_.Value("PROGRAM", "FILE.json", path_, "The steps").required = true;
    inputs_.Declare(syntax_);
    outputs_.Declare(syntax_, 0);
  }

  absl::Status Run(const Session& session) override {
    const absl::StatusOr<Program> program = load::ReadProgram(path_);
    PHASOR_RETURN_IF_ERROR(files::AboutFile(path_, program.status()));
    PHASOR_ASSIGN_OR_RETURN(std::vector<Input> inputs, inputs_.ReadArrays());
    for (const auto& [name, number] : inputs_.numbers()) {
      const auto to_array = [](auto value) { return Array(std::vector{value}, Shape()); };
      inputs.emplace_back(name, std::visit(to_array, number));
    }
    const auto run = [&](const Client& client, CallOptions options) {
      return client.Run(*program, Values(), std::move(inputs), std::move(options));
    };
    PHASOR_ASSIGN_OR_RETURN(const Result result, session.Call(outputs_, run));
    return outputs_.Deliver(result.outputs());
  }

 private:
  std::string path_;
  NamedInputs inputs_;
  Outputs outputs_;
};

}  // namespace

void AddAlgebraCommands(Commands& commands) {
  commands.push_back(std::make_unique<EvalCommand>());
  commands.push_back(std::make_unique<Matrix2Command>());
  commands.push_back(std::make_unique<RunCommand>());
}

}  // namespace phasor::cli
