#ifndef PHASOR_CLIENT_SRC_CONNECTION_H_
#define PHASOR_CLIENT_SRC_CONNECTION_H_

#include <atomic>
#include <cstdint>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>

#include "absl/container/flat_hash_map.h"
#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "client/src/buffer_cache.h"
#include "client/src/route.h"
#include "client/src/thread_pool.h"
#include "client/src/watch.h"
#include "phasor/options.h"
#include "phasor/v1/compute.pb.h"

namespace phasor::sdk {

// What all of a client's calls share: which worker gets what, how to retry, and the means to move
// large arrays. Thread-safe.
class Connection {
 public:
  Connection(Dialer dialer, absl::Duration retry_for);

  // Makes the first call, and learns the worker's limits from it. Call this before all else.
  absl::Status Open(absl::Duration timeout);

  // For calls that any worker can take.
  const std::shared_ptr<Route>& any() const { return any_; }
  // The worker that answered a call made through any().
  std::shared_ptr<Route> WorkerAt(const std::string& peer);
  // This client's route to the worker that `theirs`, perhaps another client's, leads to.
  std::shared_ptr<Route> Own(const std::shared_ptr<Route>& theirs);
  // The worker whose turn it is, for work that takes several RPCs. May block.
  absl::StatusOr<std::shared_ptr<Route>> Pick(Watch& watch);
  // The worker that gets the arrays the caller keeps. It changes only after a failure. May block.
  absl::StatusOr<std::shared_ptr<Route>> Home(Watch& watch);

  // Runs `attempt` until it gives something other than UNAVAILABLE, pausing ever longer between
  // tries. `failed_at` is when an earlier try of the same call failed, if one did.
  template <typename T>
  absl::StatusOr<T> Retry(Watch& watch, absl::FunctionRef<absl::StatusOr<T>()> attempt,
                          absl::Time failed_at = absl::InfiniteFuture()) {
    for (int tries = 1;; ++tries) {
      if (absl::Status stop = watch.Check(); !stop.ok()) return stop;
      absl::StatusOr<T> outcome = attempt();
      if (!absl::IsUnavailable(outcome.status())) return outcome;
      if (absl::Status stop = Pause(outcome.status(), tries, failed_at, watch); !stop.ok()) {
        return stop;
      }
    }
  }

  // As Leases::Settle, for every worker.
  void SettleReleases(int64_t bytes);

  // The most that a call carries in its own request or reply. Larger arrays move in chunks.
  int64_t inline_bytes() const { return inline_bytes_; }
  bool retries() const { return retry_for_ > absl::ZeroDuration(); }
  std::atomic<int>& unary_calls() { return unary_calls_; }
  BufferCache& buffers() { return *buffers_; }
  ThreadPool& helpers() { return helpers_; }

 private:
  static constexpr int kHelperThreads = 32;

  // Waits before the next try, or says why there is none.
  absl::Status Pause(const absl::Status& failure, int tries, absl::Time& failed_at, Watch& watch);
  void ReconsiderHome();

  const std::shared_ptr<const Dialer> dialer_;
  const absl::Duration retry_for_;
  std::shared_ptr<Route> any_;
  int64_t inline_bytes_ = 2 << 20;
  std::atomic<int> unary_calls_ = 0;
  const std::shared_ptr<BufferCache> buffers_ = std::make_shared<BufferCache>();

  std::mutex mutex_;
  absl::flat_hash_map<std::string, std::shared_ptr<Route>> workers_;
  std::shared_ptr<Route> home_;

  ThreadPool helpers_{kHelperThreads};  // Last, because its work uses the rest.
};

}  // namespace phasor::sdk

#endif  // PHASOR_CLIENT_SRC_CONNECTION_H_
