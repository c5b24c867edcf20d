#include "phasor/call.h"

#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "client/src/engine.h"
#include "client/src/ticket.h"

namespace phasor {

absl::StatusOr<Array> Result::Find(std::string_view name) const {
  std::string names;
  for (const Output& output : outputs_) {
    if (output.name == name) return output.array;
    absl::StrAppend(&names, names.empty() ? "" : ", ", output.name);
  }
  return absl::NotFoundError(
      absl::StrCat("no output is named ", std::string(name), "; there are ", names));
}

Call::Call(std::shared_ptr<sdk::Engine> engine, std::shared_ptr<sdk::Ticket> ticket)
    : engine_(std::move(engine)), ticket_(std::move(ticket)) {}

Call& Call::operator=(Call&& other) noexcept {
  if (this == &other) return *this;
  Abandon();
  ticket_ = std::move(other.ticket_);
  engine_ = std::move(other.engine_);
  return *this;
}

Call::~Call() { Abandon(); }

absl::StatusOr<Result> Call::Wait() const {
  ticket_->Await(absl::InfiniteFuture());
  return ticket_->outcome();
}

bool Call::WaitFor(absl::Duration timeout) const { return ticket_->Await(absl::Now() + timeout); }

void Call::Cancel() const {
  if (engine_->process().IsCurrent()) ticket_->Cancel();
}

void Call::Abandon() {
  if (ticket_ == nullptr || !engine_->process().IsCurrent()) return;
  ticket_->Cancel();
  if (ticket_->attended()) ticket_->Await(absl::InfiniteFuture());
}

}  // namespace phasor
