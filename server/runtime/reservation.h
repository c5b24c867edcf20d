#ifndef PHASOR_RUNTIME_RESERVATION_H_
#define PHASOR_RUNTIME_RESERVATION_H_

#include <array>
#include <atomic>
#include <cstdint>
#include <optional>

namespace phasor::runtime {

// How much of something is in use, up to a limit. Thread-safe and lock-free.
class Meter {
 public:
  explicit Meter(int64_t limit) : limit_(limit) {}

  int64_t limit() const { return limit_; }
  int64_t used() const { return used_.load(std::memory_order_relaxed); }
  int64_t room() const { return limit_ - used(); }

 private:
  friend class Reservation;

  bool TryAdd(int64_t amount);

  const int64_t limit_;
  std::atomic<int64_t> used_ = 0;
};

// Holds one amount on several meters, which must outlive it, and gives it back when destroyed.
class Reservation {
 public:
  using Meters = std::array<Meter*, 4>;  // Unused places are null.

  // Takes `amount` from all of `meters`, or from none if one of them lacks the room.
  static std::optional<Reservation> Try(const Meters& meters, int64_t amount);

  Reservation() = default;
  Reservation(Reservation&& other) noexcept;
  Reservation& operator=(Reservation&& other) noexcept;
  ~Reservation();

  int64_t amount() const { return amount_; }

  // Moves up to `amount` into a reservation of its own.
  [[nodiscard]] Reservation Split(int64_t amount);

 private:
  Meters meters_ = {};
  int64_t amount_ = 0;
};

}  // namespace phasor::runtime

#endif  // PHASOR_RUNTIME_RESERVATION_H_
