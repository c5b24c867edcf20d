#include "runtime/reservation.h"

#include <algorithm>
#include <utility>

namespace phasor::runtime {

bool Meter::TryAdd(int64_t amount) {
  int64_t before = used();
  do {
    if (amount > limit_ - before) return false;
  } while (!used_.compare_exchange_weak(before, before + amount));
  return true;
}

std::optional<Reservation> Reservation::Try(const Meters& meters, int64_t amount) {
  Reservation reservation;
  reservation.amount_ = amount;
  for (size_t i = 0; amount > 0 && i < meters.size() && meters[i] != nullptr; ++i) {
    if (!meters[i]->TryAdd(amount)) return std::nullopt;
    reservation.meters_[i] = meters[i];
  }
  return reservation;
}

Reservation::Reservation(Reservation&& other) noexcept
    : meters_(other.meters_), amount_(std::exchange(other.amount_, 0)) {}

Reservation& Reservation::operator=(Reservation&& other) noexcept {
  Reservation taken(std::move(other));
  std::swap(meters_, taken.meters_);
  std::swap(amount_, taken.amount_);
  return *this;
}

Reservation::~Reservation() {
  if (amount_ == 0) return;
  for (Meter* meter : meters_) {
    if (meter != nullptr) meter->used_ -= amount_;
  }
}

Reservation Reservation::Split(int64_t amount) {
  Reservation part;
  part.meters_ = meters_;
  part.amount_ = std::min(amount, amount_);
  amount_ -= part.amount_;
  return part;
}

}  // namespace phasor::runtime
