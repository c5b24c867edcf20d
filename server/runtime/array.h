#ifndef PHASOR_RUNTIME_ARRAY_H_
#define PHASOR_RUNTIME_ARRAY_H_

#include <memory>
#include <utility>

#include "absl/status/statusor.h"
#include "base/status_macros.h"
#include "device/device.h"
#include "plan/array_spec.h"
#include "runtime/reservation.h"

namespace phasor::runtime {

// Device memory, or null for no bytes.
inline absl::StatusOr<device::Memory> AllocateOn(device::Device& device, int64_t bytes) {
  if (bytes == 0) return device::Memory();
  return device.Allocate(bytes);
}

// An array in device memory, counted against its owner's budget. Whoever makes one fills it, and
// it never changes after that.
struct Array {
  static absl::StatusOr<std::shared_ptr<Array>> Create(device::Device& device, plan::ArraySpec spec,
                                                       Reservation reservation) {
    PHASOR_ASSIGN_OR_RETURN(device::Memory memory, AllocateOn(device, spec.bytes()));
    return std::make_shared<Array>(
        Array{std::move(spec), std::move(reservation), std::move(memory)});
  }

  plan::ArraySpec spec;
  Reservation reservation;
  device::Memory memory;
};

}  // namespace phasor::runtime

#endif  // PHASOR_RUNTIME_ARRAY_H_
