#include "client/src/engine.h"

#include <algorithm>

#include "absl/functional/bind_front.h"
#include "absl/time/clock.h"
#include "base/status_macros.h"
#include "client/src/send.h"

namespace phasor::sdk {
namespace {

constexpr int64_t kExchangeMessageBytes = 256 << 10;

// The job goes first, so that a caller who sees the outcome also finds its inputs let go.
void EndTask(std::unique_ptr<Task> task, absl::StatusOr<Result> outcome) {
  const std::shared_ptr<Ticket> ticket = std::move(task->ticket);
  task.reset();
  ticket->Settle(std::move(outcome));
}

}  // namespace

absl::StatusOr<Result> Engine::Run(const CallOptions& options, Describer describe) {
  Watch watch(options);
  Job job;
  PHASOR_RETURN_IF_ERROR(describe(job));
  PHASOR_RETURN_IF_ERROR(job.Pack(connection_.buffers()));
  return connection_.Retry<Result>(watch, [&] { return Attempt(connection_, job, watch); });
}

std::shared_ptr<Ticket> Engine::Start(const CallOptions& options, Describer describe) {
  auto ticket = std::make_shared<Ticket>(options);
  auto task = std::make_unique<Task>();
  task->ticket = ticket;
  if (absl::Status status = Admit(*task, describe); status.ok()) {
    Dispatch(std::move(task));
  } else {
    ticket->Settle(std::move(status));
  }
  return ticket;
}

absl::Status Engine::Admit(Task& task, Describer describe) {
  Job& job = task.job;
  PHASOR_RETURN_IF_ERROR(describe(job));
  PHASOR_ASSIGN_OR_RETURN(task.seat, window_.Enter(job.local_bytes, task.ticket->watch()));
  PHASOR_RETURN_IF_ERROR(job.Pack(connection_.buffers()));
  return job.Detach(connection_.buffers());
}

void Engine::Dispatch(std::unique_ptr<Task> task) {
  const Job& job = task->job;
  Ticket& ticket = *task->ticket;
  const auto has_buffer = [](const Destination& place) { return place.buffer.has_value(); };
  if (ticket.watch().has_callbacks() || job.shares_memory ||
      std::ranges::any_of(job.into, has_buffer)) {
    ticket.SetAttended();
  }
  const bool seeks_home = job.keeps_any && job.worker == nullptr && connection_.any()->balanced();
  if (ticket.attended() || seeks_home || job.call.has_multislice() || !job.oversized.empty() ||
      job.request_bytes > connection_.inline_bytes()) {
    return FinishOnHelper(std::move(task), std::nullopt, absl::InfiniteFuture());
  }
  const std::shared_ptr<Exchange> exchange =
      ExchangeFor(job.worker != nullptr ? job.worker : connection_.any());
  task->id = ++last_id_;
  ticket.SetExchange(exchange, task->id);
  exchange->Submit(std::move(task));
}

std::shared_ptr<Exchange> Engine::ExchangeFor(const std::shared_ptr<Route>& route) {
  const std::lock_guard lock(mutex_);
  if (const auto known = exchanges_.find(route.get()); known != exchanges_.end()) {
    return known->second;
  }
  absl::erase_if(exchanges_, [](const auto& entry) {
    return entry.second.use_count() == 1 && entry.second->idle();
  });
  return exchanges_[route.get()] = std::make_shared<Exchange>(
             route, std::min(kExchangeMessageBytes, connection_.inline_bytes()),
             absl::bind_front(&Engine::OnAnswer, this));
}

void Engine::OnAnswer(std::unique_ptr<Task> task, const absl::StatusOr<Reply>& reply) {
  absl::StatusOr<Result> result =
      reply.ok() ? Receive(connection_, task->job, *reply) : reply.status();
  if (absl::IsUnavailable(result.status()) && connection_.retries()) {
    FinishOnHelper(std::move(task), std::nullopt, absl::Now());
  } else if (result.ok() && NeedsFetch(task->job, *result)) {
    FinishOnHelper(std::move(task), *std::move(result), absl::InfiniteFuture());
  } else {
    EndTask(std::move(task), std::move(result));
  }
}

void Engine::FinishOnHelper(std::unique_ptr<Task> task, std::optional<Result> received,
                            absl::Time failed_at) {
  connection_.helpers().Submit(
      [this, task = std::move(task), received = std::move(received), failed_at]() mutable {
        if (!task->ticket->Claim()) return;
        Watch& watch = task->ticket->watch();
        const auto attempt = [&] {
          const std::optional<Result> first = std::exchange(received, std::nullopt);
          return first ? Fetch(connection_, task->job, *first, watch)
                       : Attempt(connection_, task->job, watch);
        };
        absl::StatusOr<Result> outcome = connection_.Retry<Result>(watch, attempt, failed_at);
        EndTask(std::move(task), std::move(outcome));
      });
}

}  // namespace phasor::sdk
