#ifndef PHASOR_RUNTIME_BUDGET_H_
#define PHASOR_RUNTIME_BUDGET_H_

#include <cstdint>
#include <optional>

#include "absl/status/statusor.h"
#include "runtime/limits.h"
#include "runtime/reservation.h"

namespace phasor::runtime {

// The use of each limited thing, by the whole worker or by one credential.
struct Usage {
  Meter memory;
  Meter resident;  // Also counted in `memory`.
  Meter queued_bytes;
  Meter pinned_bytes;  // Of regions.
  Meter open_rpcs;
  Meter arrays;
  Meter regions;
  Meter new_plans;
};

// Memory that something needs.
struct Need {
  int64_t running = 0;   // Until its reply has been read.
  int64_t resident = 0;  // For as long as its caller likes.
};

struct Grant {
  Reservation running;
  Reservation resident;
};

// All that the worker may use. Thread-safe.
class Budget {
 public:
  // Requires limits that have their defaults.
  explicit Budget(const Limits& limits);

  const Usage& usage() const { return usage_; }

 private:
  friend class Account;

  const Limits limits_;
  Usage usage_;
};

// One credential's share of a budget, and the identity that owns its arrays. Thread-safe and
// lock-free. Must outlive its reservations, and the budget must outlive it.
class Account {
 public:
  explicit Account(Budget& budget);

  const Usage& usage() const { return own_; }

  // RESOURCE_EXHAUSTED if waiting cannot help: `need` is past a limit, or would fit only if
  // someone gave up resident arrays.
  absl::Status CheckFits(Need need) const;

  // Nothing if there is no room just now.
  std::optional<Grant> TryReserve(Need need);

  // Memory for an array or a region. Fails as CheckFits does, or with UNAVAILABLE while running
  // calls are in the way.
  absl::StatusOr<Reservation> ReserveResident(int64_t bytes);

  // Takes from one of the other limits. Nothing if the worker's or this account's is used up.
  std::optional<Reservation> TryTake(Meter Usage::*meter, int64_t amount = 1);

 private:
  Usage& all_;
  Usage own_;
};

}  // namespace phasor::runtime

#endif  // PHASOR_RUNTIME_BUDGET_H_
