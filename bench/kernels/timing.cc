#include "bench/kernels/timing.h"

#include <algorithm>
#include <array>
#include <chrono>
#include <functional>
#include <memory>
#include <utility>

#include "base/status_macros.h"
#include "google/protobuf/text_format.h"
#include "ops/lower.h"
#include "plan/elementwise.h"
#include "plan/fuse.h"

namespace phasor::bench {
namespace {

using Clock = std::chrono::steady_clock;

double MillisecondsSince(Clock::time_point start) {
  return std::chrono::duration<double, std::milli>(Clock::now() - start).count();
}

absl::StatusOr<double> MedianMs(device::Stream& stream,
                                const std::function<absl::Status()>& launch) {
  absl::Status status;
  const auto burst = [&](int count) {
    const Clock::time_point start = Clock::now();
    for (int i = 0; i < count; ++i) status.Update(launch());
    status.Update(stream.Wait());
    return MillisecondsSince(start) / count;
  };
  burst(2);
  const int count = static_cast<int>(std::clamp(10 / burst(1), 1.0, 50.0));
  std::array<double, 5> times;
  std::ranges::generate(times, [&] { return burst(count); });
  std::ranges::sort(times);
  PHASOR_RETURN_IF_ERROR(status);
  return times[times.size() / 2];
}

// A graph that is compiled and has all its memory but its inputs.
class Prepared {
 public:
  absl::Status Prepare(device::Device& device, device::Stream& stream, const plan::Graph& graph) {
    auto plan = std::make_shared<plan::Plan>(plan::Fuse(graph, device.properties().rules));
    PHASOR_ASSIGN_OR_RETURN(executable_, device.Compile(std::move(plan), 1));
    rounds_ = graph.rounds() ? graph.rounds()->count() : 1;
    const auto allocate = [&](int64_t bytes) -> absl::StatusOr<std::byte*> {
      PHASOR_ASSIGN_OR_RETURN(memory_.emplace_back(), device.Allocate(bytes));
      return memory_.back().get();
    };
    for (const plan::Graph::Output& output : graph.outputs()) {
      PHASOR_ASSIGN_OR_RETURN(bindings_.outputs.emplace_back(),
                              allocate(graph.nodes()[output.node].spec.bytes()));
    }
    PHASOR_ASSIGN_OR_RETURN(bindings_.workspace, allocate(executable_->workspace_bytes()));
    PHASOR_ASSIGN_OR_RETURN(bindings_.faults, allocate(int64_t{16} * graph.check_count()));
    const int64_t parameter_bytes = 8 * std::ssize(graph.parameters());
    PHASOR_ASSIGN_OR_RETURN(std::byte * parameters, allocate(parameter_bytes));
    bindings_.parameters = parameters;
    return stream.Copy(parameters, graph.parameters().data(), parameter_bytes);
  }

  device::Bindings& bindings() { return bindings_; }
  int64_t workspace_bytes() const {
    return executable_->workspace_bytes() + executable_->table_bytes();
  }
  int steps() const { return static_cast<int>(executable_->plan().steps.size()); }

  absl::Status LaunchSteps(device::Stream& stream, int count) const {
    return stream.Launch(*executable_, 0, count, bindings_);
  }

  absl::Status Launch(device::Stream& stream) const {
    for (int64_t round = 0; round < rounds_; ++round) {
      const int first = round == 0 ? 0 : executable_->plan().first_round_step;
      PHASOR_RETURN_IF_ERROR(stream.Launch(*executable_, first, steps(), bindings_));
    }
    return absl::OkStatus();
  }

 private:
  std::unique_ptr<device::Executable> executable_;
  std::vector<device::Memory> memory_;
  device::Bindings bindings_;
  int64_t rounds_ = 1;
};

// A hash of each element's place, so that the data is made on the device.
plan::Graph NoiseGraph(const Case::Input& input, int seed) {
  plan::Graph graph;
  const plan::DType dtype = input.spec.dtype;
  plan::Value bits = graph.Iota(input.spec.size()) + graph.IntegerParameter(int64_t{seed} << 40);
  for (int round = 0; round < 2; ++round) {
    bits = bits * graph.Integer(0x2545F4914F6CDD1D);
    bits = Apply(plan::Op::kXor, {bits, Apply(plan::Op::kShiftRight, {bits, graph.Integer(29)})});
  }
  const auto noise = [&](int shift) {
    const plan::Value field = Apply(
        plan::Op::kAnd,
        {Apply(plan::Op::kShiftRight, {bits, graph.Integer(shift)}), graph.Integer(0xFFFFFF)});
    return Cast(field, plan::DType::kFloat64) * 0x1p-22 - 2;
  };
  plan::Value values = Apply(plan::Op::kAnd, {bits, graph.Integer(1)});
  if (IsInexact(dtype)) values = Apply(plan::Op::kMakeComplex, {noise(0), noise(24)});
  if (input.unit) values = UnitPhasor(noise(0), dtype);
  graph.AddOutput("noise", Cast(values, dtype));
  return graph;
}

absl::StatusOr<plan::Graph> LowerCase(const Case& timed) {
  v1::Call call;
  if (!google::protobuf::TextFormat::ParseFromString(timed.call, &call)) {
    return absl::InvalidArgumentError("its call is not the text of a phasor.v1.Call");
  }
  std::vector<plan::ArraySpec> specs;
  for (const Case::Input& input : timed.inputs) {
    call.add_inputs()->set_name(input.name);
    specs.push_back(input.spec);
  }
  return ops::Lower(call, specs);
}

}  // namespace

absl::StatusOr<Timing> TimeCase(device::Device& device, const Case& timed, int steps) {
  PHASOR_ASSIGN_OR_RETURN(const plan::Graph graph, LowerCase(timed));
  PHASOR_ASSIGN_OR_RETURN(const std::unique_ptr<device::Stream> stream,
                          device.CreateStream(device::Priority::kUsual));
  Timing timing;
  Prepared call;
  const Clock::time_point start = Clock::now();
  PHASOR_RETURN_IF_ERROR(call.Prepare(device, *stream, graph));
  timing.compile_ms = MillisecondsSince(start);
  timing.workspace_bytes = call.workspace_bytes();

  std::vector<Prepared> inputs(timed.inputs.size());
  for (int i = 0; i < std::ssize(inputs); ++i) {
    const plan::Graph noise = NoiseGraph(timed.inputs[i], i);
    PHASOR_RETURN_IF_ERROR(inputs[i].Prepare(device, *stream, noise));
    PHASOR_RETURN_IF_ERROR(inputs[i].Launch(*stream));
    PHASOR_RETURN_IF_ERROR(stream->Wait());
    call.bindings().inputs.push_back(inputs[i].bindings().outputs[0]);
    timing.bytes += timed.inputs[i].spec.bytes();
  }
  for (int i = 0; i < std::ssize(graph.outputs()); ++i) timing.bytes += graph.OutputSpec(i).bytes();

  PHASOR_ASSIGN_OR_RETURN(timing.ms, MedianMs(*stream, [&] { return call.Launch(*stream); }));
  // A step may overwrite its input, so none can be repeated by itself.
  double before = 0;
  for (int count = 1; count <= std::min(steps, call.steps()); ++count) {
    PHASOR_ASSIGN_OR_RETURN(const double ms,
                            MedianMs(*stream, [&] { return call.LaunchSteps(*stream, count); }));
    timing.step_ms.push_back(ms - std::exchange(before, ms));
  }
  return timing;
}

absl::StatusOr<double> MeasureBandwidth(device::Device& device) {
  const int64_t count = std::min<int64_t>(1 << 26, device.properties().free_bytes / 64);
  const Case copy = {
      "copy", "evaluate { formula: '-a' }", {{"a", {plan::DType::kComplex64, {count}}}}};
  PHASOR_ASSIGN_OR_RETURN(const Timing timing, TimeCase(device, copy, 0));
  return static_cast<double>(timing.bytes) / timing.ms;
}

}  // namespace phasor::bench
