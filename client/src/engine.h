#ifndef PHASOR_CLIENT_SRC_ENGINE_H_
#define PHASOR_CLIENT_SRC_ENGINE_H_

#include <atomic>
#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/functional/function_ref.h"
#include "client/src/connection.h"
#include "client/src/exchange.h"
#include "client/src/process.h"
#include "client/src/window.h"

namespace phasor::sdk {

// What is behind a Client: runs jobs, now or in the background. Thread-safe. Only Clients and
// Calls own it, never its own threads, which it joins when destroyed.
class Engine {
 public:
  // Fills in a job, as Job::Describe does.
  using Describer = absl::FunctionRef<absl::Status(Job&)>;

  Engine(Dialer dialer, absl::Duration retry_for) : connection_(std::move(dialer), retry_for) {}

  Connection& connection() { return connection_; }
  const Process& process() const { return process_; }

  // Does it all on the caller's thread.
  absl::StatusOr<Result> Run(const CallOptions& options, Describer describe);

  // Blocks only for a seat in the window. Failures are reported through the ticket.
  std::shared_ptr<Ticket> Start(const CallOptions& options, Describer describe);

 private:
  absl::Status Admit(Task& task, Describer describe);
  void Dispatch(std::unique_ptr<Task> task);
  std::shared_ptr<Exchange> ExchangeFor(const std::shared_ptr<Route>& route);
  void OnAnswer(std::unique_ptr<Task> task, const absl::StatusOr<Reply>& reply);

  // Has a helper thread do what blocks: fetch the rest of `received`, or else run the whole job.
  void FinishOnHelper(std::unique_ptr<Task> task, std::optional<Result> received,
                      absl::Time failed_at);

  Process process_;
  // In this order, since exchanges hand tasks to the connection's helpers, and tasks hold seats.
  Window window_;
  Connection connection_;
  std::atomic<uint64_t> last_id_ = 0;
  std::mutex mutex_;
  absl::flat_hash_map<Route*, std::shared_ptr<Exchange>> exchanges_;
};

}  // namespace phasor::sdk

#endif  // PHASOR_CLIENT_SRC_ENGINE_H_
