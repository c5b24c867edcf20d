#include "fake_device/fake_device.h"

#include <cstring>
#include <functional>
#include <new>
#include <utility>
#include <vector>

#include "base/status_macros.h"
#include "cpu/cpu_device.h"

namespace phasor::test {
namespace {

// Counted in `total` for as long as it lives, if there is one.
device::Memory NewGarbage(int64_t bytes, std::atomic<int64_t>* total) {
  constexpr std::align_val_t kAlignment{device::kAlignment};
  auto* memory = static_cast<std::byte*>(operator new(bytes, kAlignment));
  std::memset(memory, 0x7f, bytes);
  if (total != nullptr) *total += bytes;
  return {memory, [=](std::byte* used) {
            operator delete(used, kAlignment);
            if (total != nullptr) *total -= bytes;
          }};
}

}  // namespace

void Gate::Hold(int count) {
  const std::lock_guard lock(mutex_);
  to_hold_ = count;
}

void Gate::AwaitHeld() {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [&] { return to_hold_ == 0; });
}

void Gate::Open() {
  const std::lock_guard lock(mutex_);
  to_hold_ = 0;
  ++openings_;
  changed_.notify_all();
}

void Gate::Pass() {
  std::unique_lock lock(mutex_);
  if (to_hold_ == 0) return;
  --to_hold_;
  changed_.notify_all();
  changed_.wait(lock, [&, before = openings_] { return openings_ != before; });
}

class FakeDevice::DeferredStream final : public device::Stream {
 public:
  DeferredStream(FakeDevice& device, std::unique_ptr<device::Stream> cpu)
      : device_(device), cpu_(std::move(cpu)) {}

  absl::Status Copy(void* to, const void* from, int64_t bytes) override {
    return Defer([=, this] { return cpu_->Copy(to, from, bytes); });
  }

  absl::Status Zero(void* to, int64_t bytes) override {
    return Defer([=, this] { return cpu_->Zero(to, bytes); });
  }

  absl::Status Launch(const device::Executable& executable, int first, int last,
                      const device::Bindings& bindings) override {
    return Defer([=, this, &executable] {
      ++device_.launches_;
      device_.launch_gate_.Pass();
      return cpu_->Launch(executable, first, last, bindings);
    });
  }

  absl::Status Mark(int mark) override {
    return Defer([=, this] { return cpu_->Mark(mark); });
  }

  double SecondsBetween(int earlier, int later) override {
    return cpu_->SecondsBetween(earlier, later);
  }

  absl::Status Wait() override {
    for (const auto& work : std::exchange(queued_, {})) PHASOR_RETURN_IF_ERROR(work());
    return device_.Health();
  }

 private:
  absl::Status Defer(std::function<absl::Status()> work) {
    queued_.push_back(std::move(work));
    return absl::OkStatus();
  }

  FakeDevice& device_;
  std::unique_ptr<device::Stream> cpu_;
  std::vector<std::function<absl::Status()>> queued_;
};

FakeDevice::FakeDevice(bool is_host)
    : cpu_(cpu::OpenDevice({.threads = 1}).value()),
      properties_{.backend = "fake",
                  .name = "a fake device",
                  .free_bytes = int64_t{1} << 30,
                  .is_host = is_host,
                  .streams = 2,
                  .work_per_ms = kWorkPerMs,
                  .rules = cpu_->properties().rules} {}

absl::StatusOr<device::Memory> FakeDevice::Allocate(int64_t bytes) {
  if (bytes > largest_allocation_) return absl::ResourceExhaustedError("the fake device is full");
  return NewGarbage(bytes, &allocated_bytes_);
}

absl::StatusOr<device::Memory> FakeDevice::AllocatePinned(int64_t bytes) {
  return NewGarbage(bytes, nullptr);
}

absl::StatusOr<device::Memory> FakeDevice::Pin(void* pages, int64_t bytes) {
  registered_bytes_ += bytes;
  return device::Memory(static_cast<std::byte*>(pages),
                        [=, this](std::byte*) { registered_bytes_ -= bytes; });
}

absl::StatusOr<std::unique_ptr<device::Stream>> FakeDevice::CreateStream(
    device::Priority priority) {
  PHASOR_ASSIGN_OR_RETURN(std::unique_ptr<device::Stream> cpu, cpu_->CreateStream(priority));
  return std::make_unique<DeferredStream>(*this, std::move(cpu));
}

absl::StatusOr<std::unique_ptr<device::Executable>> FakeDevice::Compile(
    std::shared_ptr<const plan::Plan> plan, int tasks) {
  ++compilations_;
  compile_gate_.Pass();
  return cpu_->Compile(std::move(plan), tasks);
}

absl::Status FakeDevice::Health() const {
  return broken_ ? absl::InternalError("the fake device has failed") : absl::OkStatus();
}

}  // namespace phasor::test
