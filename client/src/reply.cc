#include "client/src/reply.h"

#include <utility>
#include <vector>

#include "base/status_macros.h"
#include "client/src/array_access.h"
#include "client/src/transfer.h"

namespace phasor::sdk {
namespace {

absl::StatusOr<Array> ReceiveOutput(Connection& connection, const Job& job, const Reply& reply,
                                    int index) {
  const v1::Array& output = reply.result.outputs(index);
  PHASOR_ASSIGN_OR_RETURN(ArrayView layout, LayoutFor(output));
  if (output.has_handle()) {
    return ArrayAccess::MakeResident(std::move(layout), connection.WorkerAt(reply.context.peer()),
                                     output.handle());
  }
  if (index < std::ssize(reply.streamed)) return reply.streamed[index];
  const Destination* buffer = job.BufferFor(index);
  if (output.has_shared() && buffer != nullptr) return ArrayAccess::Fit(std::move(layout), *buffer);
  const wire::Bytes& payload = reply.payloads[index];
  if (payload.size() != layout.size_bytes) {
    return absl::InternalError("the worker sent an output whose bytes do not match its shape");
  }
  PHASOR_ASSIGN_OR_RETURN(Array array, PlaceFor(std::move(layout), buffer, connection.buffers()));
  payload.CopyTo(array.mutable_data());
  return array;
}

}  // namespace

Timing TimingOf(const v1::Timing& timing) {
  const auto span = [](double us) { return absl::Nanoseconds(static_cast<int64_t>(us * 1e3)); };
  return {span(timing.queue_us()), span(timing.copy_in_us()), span(timing.compute_us()),
          span(timing.copy_out_us()), timing.batch_size()};
}

absl::StatusOr<Array> PlaceFor(ArrayView layout, const Destination* buffer, BufferCache& buffers) {
  return buffer != nullptr ? ArrayAccess::Fit(std::move(layout), *buffer)
                           : buffers.Allocate(std::move(layout));
}

absl::StatusOr<Result> Receive(Connection& connection, const Job& job, const Reply& reply) {
  std::vector<Result::Output> outputs;
  absl::Status status;
  // Goes on past an error, so that every handle gets an owner to release it.
  for (int i = 0; i < reply.result.outputs_size(); ++i) {
    absl::StatusOr<Array> array = ReceiveOutput(connection, job, reply, i);
    status.Update(array.status());
    if (array.ok()) outputs.push_back({reply.result.outputs(i).name(), *std::move(array)});
  }
  PHASOR_RETURN_IF_ERROR(status);
  if (outputs.empty()) return absl::InternalError("the worker sent no output");
  return Result(std::move(outputs), TimingOf(reply.result.timing()));
}

bool NeedsFetch(const Job& job, const Result& result) {
  for (size_t i = 0; i < result.outputs().size(); ++i) {
    if (result.output(i).resident() && !job.Keeps(i)) return true;
  }
  return false;
}

absl::StatusOr<Result> Fetch(Connection& connection, const Job& job, const Result& result,
                             Watch& watch) {
  std::vector<Result::Output> outputs = result.outputs();
  for (size_t i = 0; i < outputs.size(); ++i) {
    const Array& resident = result.output(i);
    if (!resident.resident() || job.Keeps(i)) continue;
    PHASOR_ASSIGN_OR_RETURN(outputs[i].array,
                            PlaceFor(resident.view(), job.BufferFor(i), connection.buffers()));
    PHASOR_RETURN_IF_ERROR(DownloadArray(connection, resident, outputs[i].array, watch));
  }
  return Result(std::move(outputs), result.timing());
}

}  // namespace phasor::sdk
