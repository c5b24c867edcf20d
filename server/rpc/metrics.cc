#include "rpc/metrics.h"

#include <exception>
#include <limits>
#include <utility>
#include <vector>

#include "ops/validate.h"
#include "prometheus/collectable.h"
#include "prometheus/exposer.h"
#include "prometheus/metric_family.h"
#include "proto/address.h"

namespace phasor::rpc {
namespace {

using prometheus::ClientMetric;
using prometheus::MetricFamily;
using prometheus::MetricType;
using Stats = runtime::Scheduler::Stats;

constexpr char kUsualMetricsAddress[] = "127.0.0.1:9464";
constexpr char kSpareMetricsAddress[] = "127.0.0.1:0";

ClientMetric Sample(double value, std::vector<ClientMetric::Label> labels = {}) {
  return {.label = std::move(labels), .counter = {value}, .gauge = {value}};
}

MetricFamily Counter(const std::string& name, const char* help, std::vector<ClientMetric> samples) {
  return {"phasor_" + name + "_total", help, MetricType::Counter, std::move(samples)};
}

MetricFamily Gauge(const std::string& name, const char* help, int64_t value) {
  return {"phasor_" + name, help, MetricType::Gauge, {Sample(value)}};
}

MetricFamily Calls(const std::vector<Method>& methods) {
  std::vector<ClientMetric> samples;
  for (const Method& method : methods) {
    for (int code = 0; code < Method::kStatusCodes; ++code) {
      const int64_t count = method.calls[code];
      if (count == 0 && code != 0) continue;
      const std::string name = absl::StatusCodeToString(static_cast<absl::StatusCode>(code));
      samples.push_back(Sample(count, {{"operation", method.name}, {"code", name}}));
    }
  }
  return Counter("calls", "Calls that have ended, by operation and status code.",
                 std::move(samples));
}

MetricFamily StageTimes(const runtime::Timing& time) {
  return Counter("stage_seconds", "Time that calls have spent in each stage.",
                 {Sample(time.queue.count(), {{"stage", "queue"}}),
                  Sample(time.copy_in.count(), {{"stage", "copy_in"}}),
                  Sample(time.compute.count(), {{"stage", "compute"}}),
                  Sample(time.copy_out.count(), {{"stage", "copy_out"}})});
}

MetricFamily BatchSizes(const Stats& stats) {
  ClientMetric::Histogram sizes = {.sample_sum = static_cast<double>(stats.tasks)};
  for (size_t i = 0; i < stats.batches.size(); ++i) {
    sizes.sample_count += stats.batches[i];
    sizes.bucket.push_back({sizes.sample_count, static_cast<double>(1 << i)});
  }
  sizes.bucket.push_back({sizes.sample_count, std::numeric_limits<double>::infinity()});
  return {"phasor_batch_size",
          "Calls that shared a launch.",
          MetricType::Histogram,
          {{.histogram = sizes}}};
}

MetricFamily CacheLookups(device::Device::CacheCounts plans, device::Device::CacheCounts kernels) {
  return Counter("cache_lookups", "Look-ups of plans, and of the device's kernels.",
                 {Sample(plans.hits, {{"cache", "plans"}, {"result", "hit"}}),
                  Sample(plans.misses, {{"cache", "plans"}, {"result", "miss"}}),
                  Sample(kernels.hits, {{"cache", "kernels"}, {"result", "hit"}}),
                  Sample(kernels.misses, {{"cache", "kernels"}, {"result", "miss"}})});
}

class Collector final : public prometheus::Collectable {
 public:
  explicit Collector(const Worker& worker) : worker_(worker) {}

  std::vector<MetricFamily> Collect() const override {
    runtime::Runtime& runtime = *worker_.runtime;
    const Stats stats = runtime.scheduler().stats();
    const runtime::Usage& usage = runtime.usage();
    return {
        Calls(worker_.methods),
        StageTimes(stats.time),
        BatchSizes(stats),
        CacheLookups(stats.plans, runtime.device().cache_counts()),
        Gauge("queue_depth", "Calls waiting for a plan, memory or a stream.", stats.waiting),
        Gauge("queued_bytes", "Size of the calls not yet answered.", usage.queued_bytes.used()),
        Gauge("running_batches", "Streams at work.", stats.running_batches),
        Gauge("open_rpcs", "Calls and streams that are open.", usage.open_rpcs.used()),
        Gauge("memory_budget_bytes", "The memory budget.", usage.memory.limit()),
        Gauge("memory_used_bytes", "The part of the budget in use.", usage.memory.used()),
        Gauge("resident_bytes", "Size of resident arrays and regions.", usage.resident.used()),
        Gauge("resident_arrays", "Arrays that have a handle.", usage.arrays.used()),
        Gauge("pinned_bytes", "Memory pinned for transfers and regions.",
              runtime.copier().pinned_bytes() + usage.pinned_bytes.used()),
    };
  }

 private:
  const Worker& worker_;
};

// Null if the address cannot be had, which the library reports by throwing.
std::unique_ptr<prometheus::Exposer> TryToExpose(const std::string& address) {
  try {
    return std::make_unique<prometheus::Exposer>(address);
  } catch (const std::exception&) {
    return nullptr;
  }
}

}  // namespace

absl::StatusOr<std::unique_ptr<Metrics>> Metrics::Start(const Worker& worker) {
  std::unique_ptr<Metrics> metrics(new Metrics);
  const std::string& chosen = worker.options.metrics_listen;
  if (chosen == "off") return metrics;
  const std::string address = chosen.empty() ? kUsualMetricsAddress : chosen;
  if (!wire::SplitHostPort(address)) {
    return ops::Invalid("--metrics-listen is %s; use HOST:PORT or off", ops::Quote(address));
  }
  auto& exposer = metrics->exposer_ = TryToExpose(address);
  if (exposer == nullptr && chosen.empty()) exposer = TryToExpose(kSpareMetricsAddress);
  if (exposer == nullptr) {
    return absl::FailedPreconditionError(absl::StrFormat(
        "cannot serve metrics on %s; choose another address with --metrics-listen, or off",
        address));
  }
  metrics->collector_ = std::make_shared<Collector>(worker);
  exposer->RegisterCollectable(metrics->collector_);
  metrics->address_ = address.substr(0, address.rfind(':') + 1) +
                      std::to_string(exposer->GetListeningPorts().front());
  return metrics;
}

Metrics::~Metrics() = default;

}  // namespace phasor::rpc
