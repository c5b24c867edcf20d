// Stands in for server/backends. On SIGUSR1, the GPU runs a kernel that traps.
#include "backends/open_device.h"

#include <csignal>
#include <thread>

#include "cuda/cuda_device.h"
#include "cuda/kernel.h"

namespace phasor::backends {

absl::StatusOr<std::unique_ptr<device::Device>> OpenDevice(std::string_view /*name*/,
                                                           int64_t /*shared_memory_limit*/) {
  // Before there is any other thread, so that all of them block it.
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGUSR1);
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);

  PHASOR_ASSIGN_OR_RETURN(std::unique_ptr<device::Device> device, cuda::OpenDevice({}));
  // No GPU has capability 0, so this is compiled to PTX, which any can run.
  PHASOR_ASSIGN_OR_RETURN(
      auto trap, cuda::Kernel::Create({R"(extern "C" __global__ void Run() { __trap(); })"}, 0));
  std::thread([signals, trap = std::move(trap)] {
    for (int signal = 0; sigwait(&signals, &signal) == 0;) {
      trap->Launch(cudaStreamPerThread, 1, 1, {}, {}).IgnoreError();
    }
  }).detach();
  return device;
}

}  // namespace phasor::backends
