#include "client/src/route.h"

#include "absl/time/clock.h"

namespace phasor::sdk {

std::shared_ptr<grpc::Channel> Route::channel(int lane) {
  // gRPC looks a name up again only when a connection fails, so new replicas need a new channel.
  constexpr absl::Duration kNameLifetime = absl::Seconds(30);
  const std::lock_guard lock(mutex_);
  // A list is several connections already, and one balancer spreads work over it evenly.
  Lane& chosen = lanes_[target_.kind == Target::Kind::kList ? 0 : lane];
  if (chosen.channel == nullptr ||
      (target_.kind == Target::Kind::kName && absl::Now() - chosen.dialed > kNameLifetime)) {
    chosen = {dialer_->Dial(target_), absl::Now()};
  }
  return chosen.channel;
}

}  // namespace phasor::sdk
