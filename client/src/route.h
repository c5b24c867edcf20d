#ifndef PHASOR_CLIENT_SRC_ROUTE_H_
#define PHASOR_CLIENT_SRC_ROUTE_H_

#include <array>
#include <memory>
#include <mutex>
#include <utility>

#include "absl/time/time.h"
#include "client/src/dialer.h"
#include "client/src/leases.h"
#include "client/src/target.h"

namespace phasor::sdk {

// A route has several lanes, each a connection of its own. Transfers keep to theirs, so that
// small calls never queue behind them.
inline constexpr int kCallLanes = 4;
inline constexpr int kBulkLanes = 8;

// The way to one worker, or to any of several. Thread-safe.
class Route {
 public:
  Route(std::shared_ptr<const Dialer> dialer, Target target)
      : dialer_(std::move(dialer)), target_(std::move(target)) {}

  const Dialer& dialer() const { return *dialer_; }
  const Target& target() const { return target_; }
  bool balanced() const { return target_.kind != Target::Kind::kOne; }

  // Made on first use. Requires lane < kCallLanes + kBulkLanes.
  std::shared_ptr<grpc::Channel> channel(int lane);

  bool connected() { return channel(0)->GetState(false) == GRPC_CHANNEL_READY; }

  // Only for a route to one worker.
  Leases& leases() { return leases_; }

 private:
  struct Lane {
    std::shared_ptr<grpc::Channel> channel;
    absl::Time dialed;
  };

  const std::shared_ptr<const Dialer> dialer_;
  const Target target_;
  std::mutex mutex_;
  std::array<Lane, kCallLanes + kBulkLanes> lanes_;
  Leases leases_{*this};  // Last, because it makes calls until it is destroyed.
};

}  // namespace phasor::sdk

#endif  // PHASOR_CLIENT_SRC_ROUTE_H_
