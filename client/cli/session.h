#ifndef PHASOR_CLIENT_CLI_SESSION_H_
#define PHASOR_CLIENT_CLI_SESSION_H_

#include <functional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "client/cli/outputs.h"
#include "client/cli/syntax.h"
#include "phasor/client.h"

namespace phasor::cli {

// The options that all commands share, and the call to the worker that they describe. Every method
// but Declare connects anew, and blocks.
class Session {
 public:
  using Caller = std::function<absl::StatusOr<Result>(const Client&, CallOptions)>;

  // This object must then stay where it is.
  void Declare(Syntax& syntax);

  absl::StatusOr<Info> GetInfo() const;

  // Checks `outputs`, and has `caller` make the call, with a progress bar if it reports progress.
  absl::StatusOr<Result> Call(const Outputs& outputs, const Caller& caller) const;

  // Calls one operation, and delivers all its results.
  absl::Status Run(const Operation& operation, std::vector<Input> inputs,
                   const Outputs& outputs) const;

 private:
  absl::StatusOr<Client> Open() const;

  std::string address_;
  ClientOptions client_;
  absl::Duration timeout_ = absl::InfiniteDuration();
  bool show_timing_ = false;
};

}  // namespace phasor::cli

#endif  // PHASOR_CLIENT_CLI_SESSION_H_
