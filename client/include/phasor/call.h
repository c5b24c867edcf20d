#ifndef PHASOR_CALL_H_
#define PHASOR_CALL_H_

#include <functional>
#include <memory>
#include <optional>
#include <ranges>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "phasor/array.h"

namespace phasor {
namespace sdk {
class Engine;
class Ticket;
}  // namespace sdk

// This type exists to be converted to.
// NOLINTBEGIN(google-explicit-constructor,bugprone-forwarding-reference-overload)

// Where one output goes. A buffer must have the output's dtype and at least its size, and holds
// nothing meaningful after a call that failed.
struct Destination {
  // New memory of this process.
  Destination() = default;

  // The worker, as a resident array.
  static Destination Keep() {
    Destination destination;
    destination.keep = true;
    return destination;
  }

  // The worker itself writes an array from Client::AllocateShared.
  Destination(Array array) : buffer(std::move(array)) {}

  // Borrowed, so for Client::Run only.
  template <ElementRange R>
  requires std::ranges::borrowed_range<R> &&
      std::ranges::output_range<R, std::ranges::range_value_t<R>>
      Destination(R&& values) : buffer(Array(ArrayView(values), nullptr)), borrowed(true) {}

  bool keep = false;
  std::optional<Array> buffer;
  bool borrowed = false;
  // Refuses a buffer that lacks the output's very shape: before writing it, unless it is shared.
  bool exact = false;
};

// NOLINTEND(google-explicit-constructor,bugprone-forwarding-reference-overload)

struct CallOptions {
  // For the whole call, with its transfers and retries. Past it, DEADLINE_EXCEEDED.
  absl::Duration timeout = absl::InfiniteDuration();

  // Leaves on the worker every output that has no entry in `into`.
  bool keep = false;

  // Destinations of the first outputs, in order: `.into = {buffer}`.
  std::vector<Destination> into{};

  // Told how far a Multislice has come, from 0 to 1.
  //
  // A blocking method calls this and `should_cancel` on its caller's thread. Client::Start calls
  // them on another, but never once its Call is gone. Neither may throw.
  std::function<void(double)> on_progress{};

  // Asked about every 10 ms while the call waits. If it says true, the call ends as CANCELLED.
  std::function<bool()> should_cancel{};
};

// Where a call's time went on the worker.
struct Timing {
  absl::Duration queue;  // With planning and compiling, on a first call.
  absl::Duration copy_in;
  absl::Duration compute;
  absl::Duration copy_out;
  int batch_size = 0;  // How many calls shared the launch.
};

// A call's outputs. As an Array it is the first of them, so `result->ToVector<float>()` reads the
// usual single output, and `*result` can be the next call's input.
class Result : public Array {
 public:
  struct Output {
    std::string name;
    Array array;
  };

  // Requires at least one output.
  Result(std::vector<Output> outputs, Timing timing)
      : Array(outputs.front().array), outputs_(std::move(outputs)), timing_(timing) {}

  const std::vector<Output>& outputs() const { return outputs_; }

  // Requires index < outputs().size().
  const Array& output(size_t index) const { return outputs_[index].array; }

  // NOT_FOUND, listing the names there are, if no output has this one.
  absl::StatusOr<Array> Find(std::string_view name) const;

  const Timing& timing() const { return timing_; }

 private:
  std::vector<Output> outputs_;
  Timing timing_;
};

// A call under way. Move-only, and may outlive its Client. Its methods are thread-safe.
//
// Dropping it cancels the call. If the call has callbacks or buffers of the caller's, that, like
// Wait, first lets it finish with them, which is quick.
class [[nodiscard]] Call {
 public:
  // For Client::Start.
  Call(std::shared_ptr<sdk::Engine> engine, std::shared_ptr<sdk::Ticket> ticket);

  Call(Call&&) noexcept = default;
  Call& operator=(Call&& other) noexcept;
  ~Call();

  // Blocks until the call ends. May be called again, and gives the same answer.
  absl::StatusOr<Result> Wait() const;

  // Blocks for at most `timeout`, and says whether the call has ended. Leaves it running if not.
  bool WaitFor(absl::Duration timeout) const;

  // Ends the call as CANCELLED, unless it ends otherwise first. Does not block.
  void Cancel() const;

 private:
  void Abandon();

  std::shared_ptr<sdk::Engine> engine_;
  std::shared_ptr<sdk::Ticket> ticket_;
};

}  // namespace phasor

#endif  // PHASOR_CALL_H_
