#include "client/src/connection.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "absl/random/random.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "base/status_macros.h"
#include "client/src/rpc.h"

namespace phasor::sdk {

Connection::Connection(Dialer dialer, absl::Duration retry_for)
    : dialer_(std::make_shared<Dialer>(std::move(dialer))),
      retry_for_(retry_for),
      any_(std::make_shared<Route>(dialer_, dialer_->target())) {}

absl::Status Connection::Open(absl::Duration timeout) {
  Watch watch({.timeout = timeout});
  v1::Info info;
  const auto ask = [&] {
    return UnaryRpc(*any_, 0, watch).Call("GetInfo", v1::GetInfoRequest(), info);
  };
  absl::Status status = ask();
  // Older gRPC (its pull request 35064) can mistake another call's errno for that of a connect that
  // is going well.
  if (absl::StrContains(status.message(), "No such file")) {
    any_ = std::make_shared<Route>(dialer_, dialer_->target());
    status = ask();
  }
  if (!status.ok()) return dialer_->Diagnose(status);
  // Half, to leave room for all that frames the samples.
  inline_bytes_ = std::clamp<int64_t>(info.max_message_bytes() / 2, 256, inline_bytes_);
  return absl::OkStatus();
}

std::shared_ptr<Route> Connection::WorkerAt(const std::string& peer) {
  if (!any_->balanced()) return any_;
  const std::lock_guard lock(mutex_);
  if (const auto known = workers_.find(peer); known != workers_.end()) return known->second;
  absl::erase_if(workers_, [](const auto& entry) {
    return entry.second.use_count() == 1 && !entry.second->connected();
  });
  return workers_[peer] = std::make_shared<Route>(dialer_, Target{.uri = peer});
}

std::shared_ptr<Route> Connection::Own(const std::shared_ptr<Route>& theirs) {
  if (&theirs->dialer() == dialer_.get()) return theirs;
  // Credentials go only where their owner sent them. A wrong worker says that it is one.
  return theirs->dialer().address() == dialer_->address() ? WorkerAt(theirs->target().uri) : any_;
}

absl::StatusOr<std::shared_ptr<Route>> Connection::Pick(Watch& watch) {
  if (!any_->balanced()) return any_;
  UnaryRpc rpc(*any_, 0, watch);
  v1::Info info;
  PHASOR_RETURN_IF_ERROR(rpc.Call("GetInfo", v1::GetInfoRequest(), info));
  return WorkerAt(rpc.context().peer());
}

absl::StatusOr<std::shared_ptr<Route>> Connection::Home(Watch& watch) {
  if (const std::lock_guard lock(mutex_); home_ != nullptr) return home_;
  PHASOR_ASSIGN_OR_RETURN(std::shared_ptr<Route> picked, Pick(watch));
  const std::lock_guard lock(mutex_);
  if (home_ == nullptr) home_ = std::move(picked);
  return home_;
}

void Connection::ReconsiderHome() {
  const std::lock_guard lock(mutex_);
  if (home_ != nullptr && (home_->leases().empty() || !home_->connected())) home_ = nullptr;
}

absl::Status Connection::Pause(const absl::Status& failure, int tries, absl::Time& failed_at,
                               Watch& watch) {
  constexpr absl::Duration kFirstPause = absl::Milliseconds(2);
  constexpr int kMostDoublings = 8;
  ReconsiderHome();
  const absl::Time now = absl::Now();
  failed_at = std::min(failed_at, now);
  if (now >= failed_at + retry_for_) {
    return absl::UnavailableError(
        absl::StrCat("gave up on ", dialer_->address(), " after ",
                     absl::FormatDuration(absl::Trunc(now - failed_at, absl::Milliseconds(1))),
                     " of retries: ", failure.message()));
  }
  absl::InsecureBitGen random;
  const absl::Duration pause =
      kFirstPause * (1 << std::min(tries - 1, kMostDoublings)) * absl::Uniform(random, 0.5, 1.0);
  const absl::Time until = std::min(now + pause, failed_at + retry_for_);
  // Not a sleep: gRPC reconnects only while some thread polls it.
  const std::shared_ptr<grpc::Channel> channel = any_->channel(0);
  while (absl::Now() < until) {
    if (const absl::Status stop = watch.Check(); !stop.ok()) {
      return {stop.code(),
              absl::StrCat(stop.message(), "; its last try said: ", failure.message())};
    }
    channel->WaitForStateChange(channel->GetState(true),
                                absl::ToChronoTime(std::min(until, watch.NextCheck())));
  }
  return absl::OkStatus();
}

void Connection::SettleReleases(int64_t bytes) {
  if (!any_->balanced()) return any_->leases().Settle(bytes);
  std::vector<std::shared_ptr<Route>> workers;
  {
    const std::lock_guard lock(mutex_);
    for (const auto& [peer, route] : workers_) workers.push_back(route);
  }
  for (const std::shared_ptr<Route>& route : workers) route->leases().Settle(bytes);
}

}  // namespace phasor::sdk
