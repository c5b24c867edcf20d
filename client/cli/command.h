#ifndef PHASOR_CLIENT_CLI_COMMAND_H_
#define PHASOR_CLIENT_CLI_COMMAND_H_

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "client/cli/session.h"
#include "client/cli/syntax.h"

namespace phasor::cli {

// One of phasor's commands. It holds the values of its options.
class Command {
 public:
  Command(std::string name, std::string summary)
      : name_(std::move(name)), summary_(std::move(summary)) {}
  Command(const Command&) = delete;
  Command& operator=(const Command&) = delete;
  virtual ~Command() = default;

  // Does the work, once the options have their values. Blocks.
  virtual absl::Status Run(const Session& session) = 0;

  const std::string& name() const { return name_; }
  const std::string& summary() const { return summary_; }
  const Syntax& syntax() const { return syntax_; }

 protected:
  void DeclareDType(std::optional<DType>& dtype) {
    syntax_.Choice("--dtype", dtype,
                   {{"complex64", DType::kComplex64},
                    {"complex128", DType::kComplex128},
                    {"float32", DType::kFloat32},
                    {"float64", DType::kFloat64}},
                   "The precision of the computation and its result");
  }

  Syntax syntax_;

 private:
  std::string name_;
  std::string summary_;
};

using Commands = std::vector<std::unique_ptr<Command>>;

void AddTransformCommands(Commands& commands);  // fft, pair, chrestenson
void AddWaveCommands(Commands& commands);       // propagator, propagate, multislice
void AddAlgebraCommands(Commands& commands);    // eval, matrix2, run
void AddWorkerCommands(Commands& commands);     // info, credentials

}  // namespace phasor::cli

#endif  // PHASOR_CLIENT_CLI_COMMAND_H_
