#include "rpc/server.h"

#include <algorithm>
#include <chrono>
#include <utility>

#include "base/status_macros.h"
#include "ops/validate.h"
#include "proto/address.h"
#include "rpc/metrics.h"
#include "rpc/session.h"
#include "rpc/transport.h"
#include "rpc/worker.h"
#include "runtime/text.h"

namespace phasor::rpc {
namespace {

constexpr int kWarningsPerTidy = 10;
constexpr std::chrono::milliseconds kDrainPollInterval(10);

// Often enough that a lease or a stall overruns by no more than a quarter.
runtime::Clock::duration TidyInterval(const Options& options) {
  return runtime::ToDuration(std::min({4.0, options.limits.lease_seconds, options.stall_seconds}) /
                             4);
}

}  // namespace

absl::Status Server::Check(const Options& options) {
  PHASOR_RETURN_IF_ERROR(CheckAddress("--listen", options.listen));
  const bool has_credentials = !options.token_file.empty() || !options.tls_client_ca.empty();
  if (options.insecure || wire::IsLoopback(options.listen) ||
      (has_credentials && !options.tls_cert.empty())) {
    return absl::OkStatus();
  }
  return ops::Invalid(
      "--listen %s reaches beyond this host, which needs TLS (--tls-cert and --tls-key) and a "
      "credential (--token-file or --tls-client-ca); `phasor credentials` makes them. To let "
      "anyone on the network in, give --insecure. Each flag is also a variable, such as "
      "PHASORD_TLS_CERT or PHASORD_INSECURE=1",
      options.listen);
}

absl::StatusOr<std::unique_ptr<Server>> Server::Start(device::Device& device,
                                                      const Options& options) {
  PHASOR_RETURN_IF_ERROR(Check(options));
  std::unique_ptr<Server> server(new Server);
  PHASOR_ASSIGN_OR_RETURN(server->worker_, Worker::Create(device, options));
  Worker& worker = *server->worker_;
  worker.warnings_left = kWarningsPerTidy;
  worker.on_internal_error = [self = server.get()] {
    const std::lock_guard lock(self->mutex_);
    self->suspects_device_ = true;
    self->changed_.notify_one();
  };
  PHASOR_ASSIGN_OR_RETURN(server->metrics_, Metrics::Start(worker));
  PHASOR_ASSIGN_OR_RETURN(server->transport_, Transport::Start(worker));
  server->address_ = server->transport_->address();
  worker.log.Write(LogLevel::kInfo, "listening",
                   {{"address", server->address_},
                    {"backend", device.properties().backend},
                    {"device", device.properties().name},
                    {"memory_budget", runtime::FormatBytes(worker.runtime->limits().memory_bytes)},
                    {"metrics", server->metrics_address()},
                    {"worker_id", worker.runtime->arrays().worker_id()}});
  server->outcome_ = std::async(std::launch::async, &Server::Supervise, server.get());
  return server;
}

Server::~Server() {
  StopBy(runtime::Clock::now());
  if (outcome_.valid()) outcome_.wait();
}

const std::string& Server::metrics_address() const { return metrics_->address(); }

void Server::Drain() {
  StopBy(runtime::Clock::now() + runtime::ToDuration(worker_->options.drain_seconds));
  worker_->draining = true;
}

void Server::StopBy(runtime::TimePoint deadline) {
  const std::lock_guard lock(mutex_);
  stop_by_ = std::min(stop_by_, deadline);
  changed_.notify_one();
}

absl::Status Server::Supervise() {
  runtime::Runtime& runtime = *worker_->runtime;
  const runtime::Clock::duration interval = TidyInterval(worker_->options);
  runtime::TimePoint next_tidy = runtime::Clock::now() + interval;
  runtime::TimePoint stop_by = runtime::TimePoint::max();
  absl::Status health;
  while (true) {
    const bool was_draining = stop_by != runtime::TimePoint::max();
    std::unique_lock lock(mutex_);
    changed_.wait_until(lock, was_draining ? runtime::Clock::now() + kDrainPollInterval : next_tidy,
                        [&] { return stop_by_ != stop_by || suspects_device_; });
    suspects_device_ = false;
    stop_by = stop_by_;
    lock.unlock();

    const runtime::TimePoint now = runtime::Clock::now();
    health = runtime.device().Health();
    const bool stopping = !health.ok() || stop_by != runtime::TimePoint::max();
    if (stopping && !was_draining) BeginToDrain();
    if (!health.ok() || now >= stop_by || (stopping && IsIdle())) break;
    if (now < next_tidy) continue;
    Tidy(now);
    next_tidy = now + interval;
  }
  if (!health.ok()) {
    worker_->log.Write(LogLevel::kError, "device_failed",
                       {{"message", std::string(health.message())}});
  }
  runtime.scheduler().Stop(health.ok() ? ShuttingDown() : health);
  transport_ = nullptr;
  runtime.scheduler().Join();
  worker_->log.Write(LogLevel::kInfo, "stopped");
  return health;
}

void Server::BeginToDrain() {
  worker_->draining = true;
  transport_->StopBeingHealthy();
  worker_->log.Write(LogLevel::kInfo, "draining");
  for (const std::shared_ptr<Session>& session : worker_->sessions.Snapshot()) {
    if (session->started()) session->Dismiss();
  }
}

void Server::Tidy(runtime::TimePoint now) {
  worker_->warnings_left = kWarningsPerTidy;
  worker_->regions->Expire(now);
  if (const int expired = worker_->runtime->arrays().Expire(now); expired > 0) {
    worker_->log.Write(LogLevel::kInfo, "arrays_expired", {{"count", std::to_string(expired)}});
  }
  const runtime::TimePoint limit = now - runtime::ToDuration(worker_->options.stall_seconds);
  for (const std::shared_ptr<Session>& session : worker_->sessions.Snapshot()) {
    session->CancelIfStalled(limit);
    session->Nudge();
  }
}

bool Server::IsIdle() const {
  const runtime::Usage& usage = worker_->runtime->usage();
  return usage.open_rpcs.used() == 0 && usage.arrays.used() == 0;
}

}  // namespace phasor::rpc
