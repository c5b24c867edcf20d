// phasord: opens a back end and serves it until it is told to stop.
#include <malloc.h>
#include <sys/resource.h>

#include <cmath>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <memory>
#include <thread>

#include "absl/strings/str_format.h"
#include "absl/synchronization/mutex.h"
#include "backends/open_device.h"
#include "base/status_macros.h"
#include "flags.h"
#include "rpc/health.h"
#include "rpc/server.h"

namespace phasor {
namespace {

// For a step that cannot be interrupted, after the time to drain.
constexpr time_t kGraceSeconds = 1;

// Threads inherit the mask, so this comes before any is made. Waiting for a blocked signal also
// works as PID 1, which the kernel gives no default actions.
sigset_t BlockStopSignals() {
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGTERM);
  sigaddset(&signals, SIGINT);
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
  std::signal(SIGPIPE, SIG_IGN);
  return signals;
}

// The first signal drains the server. A second ends the process, as does a drain that overruns.
[[noreturn]] void ObeySignals(sigset_t signals, rpc::Server* server, double drain_seconds) {
  int signal = 0;
  sigwait(&signals, &signal);
  server->Drain();
  const timespec patience = {static_cast<time_t>(std::ceil(drain_seconds)) + kGraceSeconds};
  while (sigtimedwait(&signals, nullptr, &patience) < 0 && errno == EINTR) {
  }
  std::_Exit(EXIT_SUCCESS);
}

void PrepareProcess() {
  // Each connection and each region takes a descriptor, and the usual soft limit is 1024.
  if (rlimit files{}; getrlimit(RLIMIT_NOFILE, &files) == 0) {
    files.rlim_cur = files.rlim_max;
    setrlimit(RLIMIT_NOFILE, &files);
  }
  // Debian's Abseil looks for deadlocks by default, under one lock that all of gRPC then queues
  // for.
  absl::SetMutexDeadlockDetectionMode(absl::OnDeadlockCycle::kIgnore);
  // Otherwise glibc hands network buffers back to the kernel, and each use faults them in anew.
  mallopt(M_MMAP_THRESHOLD, 16 * runtime::kMiB);
  mallopt(M_TRIM_THRESHOLD, 32 * runtime::kMiB);
}

[[noreturn]] void Exit(const absl::Status& status) {
  if (!status.ok()) absl::FPrintF(stderr, "phasord: %s\n", status.message());
  // Nothing is left to save, and unwinding a failed device's libraries could hang.
  std::_Exit(status.ok() ? EXIT_SUCCESS : EXIT_FAILURE);
}

// Returns only if the server cannot start.
absl::Status Serve(const Flags& flags) {
  PHASOR_RETURN_IF_ERROR(rpc::Server::Check(flags.server));
  const sigset_t signals = BlockStopSignals();
  PrepareProcess();
  PHASOR_ASSIGN_OR_RETURN(const auto device,
                          backends::OpenDevice(kBackendNames[static_cast<int>(flags.backend)]));
  PHASOR_ASSIGN_OR_RETURN(const auto server, rpc::Server::Start(*device, flags.server));
  absl::PrintF("phasord listening on %s (%s: %s)\n", server->address(),
               device->properties().backend, device->properties().name);
  std::fflush(stdout);
  std::thread(ObeySignals, signals, server.get(), flags.server.drain_seconds).detach();
  Exit(server->Wait());
}

absl::Status CheckHealth(const rpc::Options& options) {
  if (!options.health_listen.empty()) return rpc::ProbeHealth(options.health_listen);
  if (options.tls_cert.empty()) return rpc::ProbeHealth(options.listen);
  return absl::InvalidArgumentError(
      "--check-health speaks no TLS; give it and the worker the same --health-listen");
}

}  // namespace
}  // namespace phasor

int main(int argc, char** argv) {
  const std::variant<phasor::Flags, int> parsed = phasor::ParseFlags(argc, argv);
  if (const int* exit_status = std::get_if<int>(&parsed)) return *exit_status;
  const auto& flags = std::get<phasor::Flags>(parsed);
  phasor::Exit(flags.check_health ? phasor::CheckHealth(flags.server) : phasor::Serve(flags));
}
