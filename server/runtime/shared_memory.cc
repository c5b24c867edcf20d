#include "runtime/shared_memory.h"

#include <fcntl.h>
#include <sys/mman.h>

#include <cerrno>
#include <optional>
#include <system_error>
#include <utility>

#include "absl/strings/str_format.h"
#include "base/status_macros.h"
#include "runtime/text.h"

namespace phasor::runtime {
namespace {

// Its members go in reverse order: the pages are unpinned, unmapped, and then no longer counted.
struct Mapping {
  Reservation memory;
  std::optional<Reservation> seat;
  std::optional<Reservation> pinned;
  device::Memory pages;
  device::Memory pin;
};

absl::Status Reserve(const device::Device& device, Account& owner, int64_t size, Mapping& mapping) {
  PHASOR_ASSIGN_OR_RETURN(mapping.memory, owner.ReserveResident(size));
  mapping.seat = owner.TryTake(&Usage::regions);
  if (!mapping.seat) {
    return absl::ResourceExhaustedError(absl::StrFormat(
        "no more regions are allowed, and this credential has %d; use fewer and larger ones",
        owner.usage().regions.used()));
  }
  mapping.pinned = owner.TryTake(&Usage::pinned_bytes, device.properties().is_host ? 0 : size);
  if (!mapping.pinned) {
    const Meter& pinned = owner.usage().pinned_bytes;
    return absl::ResourceExhaustedError(absl::StrFormat(
        "there is no room to pin %s: this credential's regions hold %s of at most %s; free some, "
        "or raise phasord's --pinned-memory",
        FormatBytes(size), FormatBytes(pinned.used()), FormatBytes(pinned.limit())));
  }
  return absl::OkStatus();
}

absl::Status SharingFailed() {
  return absl::ResourceExhaustedError("the worker cannot make shared memory: " +
                                      std::generic_category().message(errno));
}

}  // namespace

absl::StatusOr<SharedMemory> SharedMemory::Create(device::Device& device, Account& owner,
                                                  int64_t size) {
  const int64_t mapped = plan::RoundUp(size, getpagesize());
  auto mapping = std::make_shared<Mapping>();
  PHASOR_RETURN_IF_ERROR(Reserve(device, owner, mapped, *mapping));

  FileDescriptor file(memfd_create("phasor-region", MFD_CLOEXEC | MFD_ALLOW_SEALING));
  if (!file.valid() || ftruncate(file.get(), mapped) != 0 ||
      fcntl(file.get(), F_ADD_SEALS, F_SEAL_SHRINK | F_SEAL_GROW | F_SEAL_SEAL) != 0) {
    return SharingFailed();
  }
  void* pages = mmap(nullptr, mapped, PROT_READ | PROT_WRITE, MAP_SHARED, file.get(), 0);
  if (pages == MAP_FAILED) return SharingFailed();
  auto* data = static_cast<std::byte*>(pages);
  mapping->pages = {data, [mapped](std::byte* start) { munmap(start, mapped); }};
  PHASOR_ASSIGN_OR_RETURN(mapping->pin, device.Pin(pages, mapped));
  return SharedMemory{std::move(file), {std::move(mapping), data}, size};
}

}  // namespace phasor::runtime
