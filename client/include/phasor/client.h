#ifndef PHASOR_CLIENT_H_
#define PHASOR_CLIENT_H_

// The C++ SDK. This header brings in the rest.

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <utility>

#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "absl/types/span.h"
#include "phasor/array.h"
#include "phasor/call.h"
#include "phasor/input.h"
#include "phasor/operations.h"
#include "phasor/options.h"
#include "phasor/program.h"

namespace phasor {

// A worker's account of itself.
struct Info {
  std::string version;
  std::string backend;  // "cuda" or "cpu".
  std::string device;
  std::string worker_id;  // New at each start.
  int64_t memory_budget_bytes = 0;
  int64_t memory_used_bytes = 0;
  int64_t resident_bytes = 0;
  int64_t max_message_bytes = 0;
  absl::Duration lease;
  int streams = 0;
};

// Calls one worker, or balances over several. Cheap to copy, and thread-safe. Does not survive
// fork(): a child may destroy the Client, its Calls and its arrays, which leaves the parent's as
// they are, but may neither make a call nor wait for one.
//
// Bad input fails with INVALID_ARGUMENT and what can never fit with RESOURCE_EXHAUSTED.
// UNAVAILABLE comes back only after retries. Arrays may have any size.
class Client {
 public:
  // For Connect.
  explicit Client(std::shared_ptr<sdk::Engine> engine) : engine_(std::move(engine)) {}

  // Runs one operation and blocks until it ends. Never changes its inputs.
  absl::StatusOr<Result> Run(const Operation& operation, Inputs inputs = {},
                             CallOptions options = {}) const;

  template <ElementRange R>
  absl::StatusOr<Result> Run(const Operation& operation, const R& values,
                             absl::Span<const int64_t> shape, CallOptions options = {}) const {
    return Run(operation, ArrayView(values, Shape(shape.begin(), shape.end())), std::move(options));
  }

  // Runs a program as one call. Without `outputs`, returns those that its JSON lists, or else
  // those of its last step. `inputs` have names, to which Program::Named and JSON steps refer.
  absl::StatusOr<Result> Run(const Program& program, const Values& outputs, Inputs inputs,
                             CallOptions options) const;

  absl::StatusOr<Result> Run(const Program& program, const Values& outputs = {},
                             CallOptions options = {}) const {
    return Run(program, outputs, Inputs(), std::move(options));
  }

  // A template so that it loses a tie: g++ 12 thinks that `{.into = {buffer}}` could be Inputs.
  template <typename = void>
  absl::StatusOr<Result> Run(const Program& program, const Values& outputs, Inputs inputs) const {
    return Run(program, outputs, std::move(inputs), CallOptions());
  }

  // Like Run, but copies borrowed inputs and returns at once. Small calls share messages, so this
  // is the fast way to make many. Blocks only while 1,024 calls or 64 MiB of input are under way.
  Call Start(const Operation& operation, Inputs inputs = {}, CallOptions options = {}) const;

  template <ElementRange R>
  Call Start(const Operation& operation, const R& values, absl::Span<const int64_t> shape,
             CallOptions options = {}) const {
    return Start(operation, ArrayView(values, Shape(shape.begin(), shape.end())),
                 std::move(options));
  }

  Call Start(const Program& program, const Values& outputs, Inputs inputs,
             CallOptions options) const;

  Call Start(const Program& program, const Values& outputs = {}, CallOptions options = {}) const {
    return Start(program, outputs, Inputs(), std::move(options));
  }

  template <typename = void>
  Call Start(const Program& program, const Values& outputs, Inputs inputs) const {
    return Start(program, outputs, std::move(inputs), CallOptions());
  }

  // Makes a resident array, which stays on the worker until its last copy is dropped. Blocks. One
  // client keeps its resident arrays on one worker, so that a call can use any of them together.
  absl::StatusOr<Array> Upload(const Input& input, const CallOptions& options = {}) const;

  template <ElementRange R>
  absl::StatusOr<Array> Upload(const R& values, absl::Span<const int64_t> shape,
                               const CallOptions& options = {}) const {
    return Upload(ArrayView(values, Shape(shape.begin(), shape.end())), options);
  }

  // Fetches a resident array into new memory, or into the buffer in `options.into`. Blocks.
  absl::StatusOr<Array> Download(const Array& array, const CallOptions& options = {}) const;

  // Makes a zeroed array that a worker on this host reads and writes in place, when it is a call's
  // input or destination. Blocks, and is slow beside a call: allocate once and reuse.
  //
  // Once a call has ended, even by a cancel or a deadline, the worker is done with the array. If
  // contact was lost, so that this is unknown, later calls refuse it with FAILED_PRECONDITION.
  absl::StatusOr<Array> AllocateShared(DType dtype, Shape shape,
                                       const CallOptions& options = {}) const;

  // Asks a worker, any one if there are several. Blocks.
  absl::StatusOr<Info> GetInfo(const CallOptions& options = {}) const;

 private:
  std::shared_ptr<sdk::Engine> engine_;
};

// Reaches a worker and checks the credentials, or says at once why it cannot. `address` is
// "HOST:PORT", "unix:PATH", or a list of either kind with commas between. Calls are balanced over
// the list, or over all the addresses that HOST has.
absl::StatusOr<Client> Connect(std::string_view address, const ClientOptions& options = {});

}  // namespace phasor

#endif  // PHASOR_CLIENT_H_
