#include "client/src/leases.h"

#include <algorithm>
#include <utility>

#include "absl/time/clock.h"
#include "client/src/rpc.h"
#include "phasor/v1/compute.pb.h"

namespace phasor::sdk {
namespace {

absl::Status CallForLeases(Route& route, const std::string& method,
                           const google::protobuf::MessageLite& request,
                           google::protobuf::MessageLite& response) {
  Watch watch({.timeout = absl::Seconds(2)});
  return UnaryRpc(route, 0, watch).Call(method, request, response);
}

// Stops at the first failure, and returns false.
template <typename Request, typename Response>
bool SendHandles(Route& route, const std::string& method, const std::vector<std::string>& handles) {
  constexpr size_t kPerMessage = 512;
  for (size_t first = 0; first < handles.size(); first += kPerMessage) {
    Request request;
    Response response;
    for (const std::string& handle : absl::MakeSpan(handles).subspan(first, kPerMessage)) {
      request.add_handles(handle);
    }
    if (!CallForLeases(route, method, request, response).ok()) return false;
  }
  return true;
}

}  // namespace

Leases::~Leases() {
  {
    const std::lock_guard lock(mutex_);
    closing_ = true;
  }
  changed_.notify_all();
  if (thread_.joinable()) thread_.join();
}

void Leases::Hold(const std::string& handle) {
  const std::lock_guard lock(mutex_);
  held_.insert(handle);
  if (!thread_.joinable()) thread_ = std::thread(&Leases::Serve, this);
}

void Leases::Release(const std::string& handle, int64_t bytes) {
  const std::lock_guard lock(mutex_);
  held_.erase(handle);
  released_.push_back(handle);
  owed_bytes_ += bytes;
  changed_.notify_all();
}

bool Leases::empty() {
  const std::lock_guard lock(mutex_);
  return held_.empty();
}

void Leases::Settle(int64_t bytes) {
  if (owed_bytes_ <= bytes) return;
  std::unique_lock lock(mutex_);
  changed_.wait_for(lock, std::chrono::milliseconds(200), [&] { return owed_bytes_ <= bytes; });
}

void Leases::Serve() {
  absl::Time renewal = absl::Now();
  std::unique_lock lock(mutex_);
  while (!closing_ || !released_.empty()) {
    if (!closing_ && absl::Now() >= renewal) {
      const std::vector<std::string> handles(held_.begin(), held_.end());
      lock.unlock();
      renewal = Renew(handles);
      lock.lock();
    }
    changed_.wait_until(lock, absl::ToChronoTime(renewal),
                        [&] { return closing_ || !released_.empty(); });
    const std::vector<std::string> handles = std::exchange(released_, {});
    const int64_t bytes = owed_bytes_;
    lock.unlock();
    // If this fails, the leases run out instead.
    SendHandles<v1::ReleaseRequest, v1::ReleaseResponse>(route_, "Release", handles);
    lock.lock();
    owed_bytes_ -= bytes;
    changed_.notify_all();
  }
}

absl::Time Leases::Renew(const std::vector<std::string>& handles) {
  constexpr absl::Duration kSoon = absl::Milliseconds(250);
  v1::Info info;  // Asked for each time, since a restarted worker may grant a shorter lease.
  const bool renewed = !handles.empty() &&
                       SendHandles<v1::RenewRequest, v1::RenewResponse>(route_, "Renew", handles) &&
                       CallForLeases(route_, "GetInfo", v1::GetInfoRequest(), info).ok();
  const absl::Duration period = renewed ? absl::Seconds(info.lease_seconds() / 4) : kSoon;
  return absl::Now() + std::clamp(period, kPollPeriod, absl::Seconds(10));
}

}  // namespace phasor::sdk
