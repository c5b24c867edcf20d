// From a task that is done to its reply.
#include <optional>
#include <utility>

#include "base/status_macros.h"
#include "rpc/arrays.h"
#include "rpc/call.h"
#include "rpc/numbers.h"

namespace phasor::rpc {
namespace {

void WriteTiming(const runtime::Timing& timing, v1::Timing& message) {
  const auto microseconds = [](runtime::Seconds time) { return 1e6 * time.count(); };
  message.set_queue_us(microseconds(timing.queue));
  message.set_copy_in_us(microseconds(timing.copy_in));
  message.set_compute_us(microseconds(timing.compute));
  message.set_copy_out_us(microseconds(timing.copy_out));
  message.set_batch_size(timing.batch_size);
}

}  // namespace

void Call::Describe(v1::Result& result) const {
  for (int i = 0; i < std::ssize(graph.outputs()); ++i) {
    v1::Array& array = *result.add_outputs();
    array.set_name(graph.outputs()[i].name);
    WriteSpec(graph.OutputSpec(i), array);
  }
}

absl::Status Call::Answer(Worker& worker, v1::Result& result, wire::Payloads& payloads) {
  payloads_.clear();
  PHASOR_RETURN_IF_ERROR(status);
  // Nobody would release what a cancelled call kept.
  if (cancelled) return runtime::CheckWanted(*this, runtime::Clock::now());
  Describe(result);
  PHASOR_RETURN_IF_ERROR(KeepOutputs(worker, result));
  for (int i = 0; i < result.outputs_size(); ++i) {
    payloads.push_back(WriteContent(i, *result.mutable_outputs(i)));
  }
  WriteTiming(timing, *result.mutable_timing());
  return absl::OkStatus();
}

absl::Status Call::KeepOutputs(Worker& worker, v1::Result& result) {
  runtime::ArrayStore& store = worker.runtime->arrays();
  for (int i = 0; i < result.outputs_size(); ++i) {
    if (outputs[i].resident == nullptr) continue;
    const absl::StatusOr<std::string> handle =
        store.Add(*account, std::move(outputs[i].resident), 0, runtime::Clock::now());
    if (!handle.ok()) {
      for (const v1::Array& kept : result.outputs()) store.Remove(*account, kept.handle());
      return handle.status();
    }
    result.mutable_outputs(i)->set_handle(*handle);
  }
  return absl::OkStatus();
}

wire::Bytes Call::WriteContent(int index, v1::Array& array) {
  using Place = runtime::Output::Place;
  runtime::Output& output = outputs[index];
  if (output.place == Place::kShared) *array.mutable_shared() = shared_outputs_[index];
  if (output.place != Place::kReply || streamed) return {};
  wire::Bytes bytes = Lend(std::exchange(output.bytes, {}));
  if (as_numbers_) {
    if (std::optional<v1::Numbers> numbers = ToNumbers(bytes, graph.OutputSpec(index).dtype)) {
      *array.mutable_numbers() = *std::move(numbers);
      return {};
    }
  }
  if (bytes.empty()) array.set_data("");
  return bytes;
}

}  // namespace phasor::rpc
