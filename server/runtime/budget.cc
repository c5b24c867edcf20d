#include "runtime/budget.h"

#include <cmath>
#include <utility>

#include "absl/strings/str_format.h"
#include "base/status_macros.h"
#include "plan/array_spec.h"
#include "runtime/text.h"

namespace phasor::runtime {
namespace {

// Meters for `memory` bytes of the budget and one of `shares` parts of everything else.
Usage ShareOf(const Limits& limits, int64_t memory, int shares) {
  const auto part = [&](int64_t limit) { return Meter(plan::CeilDivide(limit, shares)); };
  const double fraction = static_cast<double>(memory) / static_cast<double>(limits.memory_bytes);
  return {.memory = Meter(memory),
          .resident = Meter(std::llround(fraction * static_cast<double>(limits.resident_bytes))),
          .queued_bytes = part(limits.queued_bytes),
          .pinned_bytes = part(limits.pinned_bytes / 4 * 3),
          .open_rpcs = part(limits.open_rpcs),
          .arrays = part(limits.arrays),
          .regions = part(Limits::kRegions),
          .new_plans = part(limits.new_plans)};
}

absl::Status CheckAgainst(const Usage& usage, Need need, const char* name, const char* flag) {
  const int64_t total = need.running + need.resident;
  const int64_t held = usage.resident.used();
  if (total > usage.memory.limit()) {
    return absl::ResourceExhaustedError(absl::StrFormat(
        "this needs %s of memory, but %s is %s; split the work, or raise phasord's %s",
        FormatBytes(total), name, FormatBytes(usage.memory.limit()), flag));
  }
  if (need.resident > usage.resident.limit() - held) {
    return absl::ResourceExhaustedError(absl::StrFormat(
        "this would keep %s on the worker, but %s allows %s of resident arrays and %s are in use; "
        "release some, or raise phasord's %s or --resident-limit",
        FormatBytes(need.resident), name, FormatBytes(usage.resident.limit()), FormatBytes(held),
        flag));
  }
  if (total > usage.memory.limit() - held) {
    return absl::ResourceExhaustedError(absl::StrFormat(
        "this needs %s of memory, but resident arrays hold %s and %s is %s; release some, or "
        "split the work",
        FormatBytes(total), FormatBytes(held), name, FormatBytes(usage.memory.limit())));
  }
  return absl::OkStatus();
}

}  // namespace

Budget::Budget(const Limits& limits)
    : limits_(limits), usage_(ShareOf(limits, limits.memory_bytes, 1)) {}

Account::Account(Budget& budget)
    : all_(budget.usage_),
      own_(ShareOf(budget.limits_, budget.limits_.quota_bytes,
                   budget.limits_.several_credentials ? 2 : 1)) {}

absl::Status Account::CheckFits(Need need) const {
  PHASOR_RETURN_IF_ERROR(CheckAgainst(all_, need, "the worker's budget", "--memory-budget"));
  return CheckAgainst(own_, need, "this credential's quota", "--quota");
}

std::optional<Grant> Account::TryReserve(Need need) {
  std::optional<Reservation> running = Reservation::Try({&own_.memory, &all_.memory}, need.running);
  if (!running) return std::nullopt;
  // The resident meters come last, so that an attempt that fails never makes CheckFits refuse.
  std::optional<Reservation> resident =
      Reservation::Try({&own_.memory, &all_.memory, &own_.resident, &all_.resident}, need.resident);
  if (!resident) return std::nullopt;
  return Grant{*std::move(running), *std::move(resident)};
}

absl::StatusOr<Reservation> Account::ReserveResident(int64_t bytes) {
  const Need need = {.resident = bytes};
  if (std::optional<Grant> grant = TryReserve(need)) return std::move(grant->resident);
  PHASOR_RETURN_IF_ERROR(CheckFits(need));
  return absl::UnavailableError(absl::StrFormat(
      "running calls leave no room for another %s just now; try again", FormatBytes(bytes)));
}

std::optional<Reservation> Account::TryTake(Meter Usage::*meter, int64_t amount) {
  return Reservation::Try({&(own_.*meter), &(all_.*meter)}, amount);
}

}  // namespace phasor::runtime
