#ifndef PHASOR_RPC_SERVER_H_
#define PHASOR_RPC_SERVER_H_

#include <condition_variable>
#include <future>
#include <memory>
#include <mutex>
#include <string>

#include "absl/status/statusor.h"
#include "device/device.h"
#include "rpc/options.h"

namespace phasor::rpc {

class Metrics;
class Transport;
struct Worker;

// A running worker: it serves a device until it has drained, or until the device fails for good.
// Thread-safe.
class Server {
 public:
  // INVALID_ARGUMENT, naming the flags, if the options are malformed or would let anyone on the
  // network in. Start checks this too; it needs no device, and so can come before opening one.
  static absl::Status Check(const Options& options);

  // Returns once it is serving. The device must outlive the result.
  static absl::StatusOr<std::unique_ptr<Server>> Start(device::Device& device,
                                                       const Options& options);

  // Stops without draining.
  ~Server();

  // With their real ports.
  const std::string& address() const { return address_; }
  const std::string& metrics_address() const;

  // Fails health checks and refuses new work from now on. The server stops once its calls have
  // ended and its arrays have been released, or after Options::drain_seconds. Does not block.
  void Drain();

  // Blocks until the server has stopped, and returns the device's error if that was the cause.
  absl::Status Wait() const { return outcome_.get(); }

 private:
  Server() = default;

  void StopBy(runtime::TimePoint deadline);

  // The rest run on the server's own thread.
  absl::Status Supervise();
  void BeginToDrain();
  void Tidy(runtime::TimePoint now);
  bool IsIdle() const;

  std::unique_ptr<Worker> worker_;
  std::unique_ptr<Metrics> metrics_;
  std::unique_ptr<Transport> transport_;
  std::string address_;

  std::mutex mutex_;
  std::condition_variable changed_;
  runtime::TimePoint stop_by_ = runtime::TimePoint::max();
  bool suspects_device_ = false;
  std::shared_future<absl::Status> outcome_;
};

}  // namespace phasor::rpc

#endif  // PHASOR_RPC_SERVER_H_
