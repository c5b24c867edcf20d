#include "bench/serving/rig.h"

#include <atomic>
#include <complex>
#include <thread>

#include "base/status_macros.h"
#include "bench/serving/stock_processes.h"

namespace phasor::bench {
namespace {

constexpr int kStockThreads = 8;  // In each process.

absl::StatusOr<Summary> IfFlawless(absl::StatusOr<Summary> summary) {
  if (!summary.ok()) return summary;
  PHASOR_RETURN_IF_ERROR(summary->first_failure);
  if (summary->calls_per_second > 0) return summary;
  return absl::DeadlineExceededError("no call ended in time; raise --seconds");
}

// Hours of work. Returns once the worker has reported progress on it.
Call StartEndlessScan(const Client& client) {
  constexpr int64_t kSide = 512;
  constexpr int64_t kSlices = 32;
  constexpr int64_t kPositions = 1 << 22;
  const auto ones = [](auto one, int64_t count) {
    return Array(std::vector(count * kSide * kSide, one), {count, kSide, kSide});
  };
  const auto begun = std::make_shared<std::atomic<bool>>();
  Call call = client.Start(
      Multislice{.sampling = {0.1}, .energy = 200e3, .thickness = {2}},
      {{"potential", ones(1.F, kSlices)},
       {"detectors", ones(1.F, 1)},
       {"wave", Array(std::vector<std::complex<float>>(kSide * kSide, 1), {kSide, kSide})},
       {"positions", Array(std::vector<float>(2 * kPositions), {kPositions, 2})}},
      {.on_progress = [begun](double) { *begun = true; }});
  while (!*begun && !call.WaitFor(absl::Milliseconds(10))) {
  }
  return call;
}

}  // namespace

absl::StatusOr<Summary> Rig::Measure(Load load, Variant variant) {
  PHASOR_ASSIGN_OR_RETURN(const std::string address, AddressOf(variant));
  ClientOptions options;
  if (variant == Variant::kTls) options = {.tls_ca = secrets_ / "ca.crt"};

  // Each new batch size costs a plan, and that should not fall in the timed run.
  if (load.concurrency > 1) {
    const Load rehearsal = {Load::Mode::kStart, load.shape, load.concurrency, 0, duration_ / 4};
    PHASOR_RETURN_IF_ERROR(ApplyLoad(rehearsal, address, options).status());
  }
  load.duration = duration_;
  const int processes = load.mode == Load::Mode::kStock ? load.concurrency / kStockThreads : 0;
  return IfFlawless(processes > 1
                        ? ApplyStockProcesses(address, processes, kStockThreads, duration_)
                        : ApplyLoad(load, address, options));
}

absl::StatusOr<Summary> Rig::MeasureBesideHeavyWork() {
  PHASOR_ASSIGN_OR_RETURN(const std::string address, AddressOf(Variant::kDefault));
  PHASOR_ASSIGN_OR_RETURN(const Client client, Connect(address));
  const Call scan = StartEndlessScan(client);
  PHASOR_ASSIGN_OR_RETURN(Array bulk, Array::Allocate(DType::kUint8, {128 << 20}));
  absl::Status bulk_status;
  std::jthread mover([&](const std::stop_token& stop) {
    while (bulk_status.ok() && !stop.stop_requested()) {
      const absl::StatusOr<Array> there = client.Upload(bulk);
      bulk_status =
          there.ok() ? client.Download(*there, {.into = {bulk}}).status() : there.status();
    }
  });
  absl::StatusOr<Summary> summary = ApplyStockProcesses(address, 1, 1, duration_);
  mover = {};
  PHASOR_RETURN_IF_ERROR(bulk_status);
  if (scan.WaitFor(absl::ZeroDuration())) PHASOR_RETURN_IF_ERROR(scan.Wait().status());
  return IfFlawless(std::move(summary));
}

absl::StatusOr<std::vector<std::string>> Rig::FlagsOf(Variant variant) const {
  std::vector<std::string> flags = worker_flags_;
  if (variant != Variant::kNoMetrics) flags.emplace_back("--metrics-listen=127.0.0.1:0");
  if (variant == Variant::kNoBatching) flags.emplace_back("--max-batch=1");
  if (variant == Variant::kTls) {
    PHASOR_RETURN_IF_ERROR(secrets_.MakeCredentials());
    flags.insert(flags.end(),
                 {"--tls-cert", secrets_ / "server.crt", "--tls-key", secrets_ / "server.key"});
  }
  return flags;
}

absl::StatusOr<std::string> Rig::AddressOf(Variant variant) {
  if (!server_.empty()) return server_;
  std::unique_ptr<test::WorkerProcess>& worker = workers_[variant];
  if (worker == nullptr) {
    PHASOR_ASSIGN_OR_RETURN(std::vector<std::string> flags, FlagsOf(variant));
    PHASOR_ASSIGN_OR_RETURN(worker, test::WorkerProcess::Start(std::move(flags), "auto"));
  }
  return worker->address();
}

}  // namespace phasor::bench
