// From a request to its task.
#include <algorithm>
#include <iterator>
#include <utility>

#include "base/status_macros.h"
#include "ops/dtype.h"
#include "ops/lower.h"
#include "ops/validate.h"
#include "rpc/arrays.h"
#include "rpc/call.h"
#include "rpc/numbers.h"
#include "runtime/text.h"

namespace phasor::rpc {
namespace {

using Place = runtime::Output::Place;

std::string ToString(const plan::ArraySpec& spec) {
  return absl::StrFormat("%s of shape %s", std::string(plan::NameOf(spec.dtype)),
                         plan::ToString(spec.shape));
}

// A list of numbers need not say what its dtype and shape are.
absl::StatusOr<plan::ArraySpec> SpecOfNumbers(const v1::Array& array) {
  const int64_t count = array.numbers().real_size();
  const v1::DType usual = array.numbers().imag().empty() ? v1::FLOAT64 : v1::COMPLEX128;
  return ReadSpec(array.dtype() == v1::DTYPE_UNSPECIFIED ? usual : array.dtype(),
                  array.shape().empty() && count != 1 ? absl::MakeConstSpan(&count, 1)
                                                      : absl::MakeConstSpan(array.shape()));
}

// A handle need not either, but if it does it must be right.
absl::Status CheckDescribes(const v1::Array& array, const plan::ArraySpec& spec) {
  if ((array.dtype() == v1::DTYPE_UNSPECIFIED || array.dtype() == ops::ToProto(spec.dtype)) &&
      (array.shape().empty() || std::ranges::equal(array.shape(), spec.shape))) {
    return absl::OkStatus();
  }
  return ops::Invalid(
      "handle names %s, which the dtype or shape beside it contradicts; leave "
      "those out",
      ToString(spec));
}

absl::Status CheckSize(const char* field, int64_t size, const plan::ArraySpec& spec) {
  if (size == spec.bytes()) return absl::OkStatus();
  return ops::Invalid("%s has %d bytes, but %s needs %d", field, size, ToString(spec),
                      spec.bytes());
}

}  // namespace

absl::StatusOr<std::shared_ptr<Call>> Call::Prepare(Worker& worker, runtime::Account& account,
                                                    const v1::Call& request,
                                                    absl::Span<wire::Bytes> payloads,
                                                    bool may_stream) {
  if (worker.draining) return ShuttingDown();
  auto call = std::make_shared<Call>();
  call->account = &account;
  call->payloads_.assign(std::make_move_iterator(payloads.begin()),
                         std::make_move_iterator(payloads.end()));
  call->inputs.resize(request.inputs_size());
  absl::InlinedVector<plan::ArraySpec, 2> specs;
  for (int i = 0; i < request.inputs_size(); ++i) {
    absl::StatusOr<plan::ArraySpec> spec = call->ReadInput(worker, request.inputs(i), i);
    if (!spec.ok()) return Prefixed(absl::StrFormat("inputs[%d].", i), spec.status());
    specs.push_back(*std::move(spec));
  }
  PHASOR_ASSIGN_OR_RETURN(call->graph, ops::Lower(request, specs, worker.lowering));
  call->streamed = may_stream && !call->as_numbers_;
  PHASOR_RETURN_IF_ERROR(call->PlaceOutputs(worker, request.delivery()));
  return call;
}

absl::StatusOr<plan::ArraySpec> Call::ReadInput(Worker& worker, const v1::Array& array, int index) {
  runtime::Input& input = inputs[index];
  if (array.has_handle()) {
    auto found =
        worker.runtime->arrays().FindSealed(*account, array.handle(), runtime::Clock::now());
    if (!found.ok()) return OfHandle(array.handle(), found.status());
    input.resident = *std::move(found);
    PHASOR_RETURN_IF_ERROR(CheckDescribes(array, input.resident->spec));
    return input.resident->spec;
  }
  PHASOR_ASSIGN_OR_RETURN(plan::ArraySpec spec, array.has_numbers()
                                                    ? SpecOfNumbers(array)
                                                    : ReadSpec(array.dtype(), array.shape()));
  if (array.has_shared()) {
    PHASOR_RETURN_IF_ERROR(CheckSize("shared", array.shared().size(), spec));
    auto found = worker.regions->Find(*account, array.shared());
    if (!found.ok()) return Prefixed("shared.", found.status());
    input.shared = *std::move(found);
    return spec;
  }
  wire::Bytes& bytes = payloads_[index];
  if (array.has_numbers()) {
    as_numbers_ = true;
    PHASOR_ASSIGN_OR_RETURN(bytes, FromNumbers(array.numbers(), spec));
  }
  PHASOR_RETURN_IF_ERROR(CheckSize("data", bytes.size(), spec));
  input.bytes = ViewsOf(bytes);
  return spec;
}

absl::Status Call::PlaceOutputs(Worker& worker, const v1::Delivery& delivery) {
  const int count = static_cast<int>(graph.outputs().size());
  if (delivery.destinations_size() > count) {
    return ops::Invalid(
        "delivery.destinations has %d entries; give at most %d, one for each output",
        delivery.destinations_size(), count);
  }
  const int64_t keep_above = delivery.keep_above_bytes();
  if (keep_above < 0) {
    return ops::Invalid("delivery.keep_above_bytes is %d; use a size, or 0 for none", keep_above);
  }
  outputs.resize(count);
  int64_t reply_bytes = 0;
  for (int i = 0; i < count; ++i) {
    const bool is_listed = i < delivery.destinations_size();
    if (is_listed && delivery.destinations(i).has_shared()) {
      PHASOR_RETURN_IF_ERROR(PlaceShared(worker, delivery.destinations(i).shared(), i));
      continue;
    }
    int64_t bytes = runtime::OutputBytes(graph, i);
    if (as_numbers_) bytes *= 8 / plan::SizeOf(plan::RealOf(graph.OutputSpec(i).dtype));
    if ((is_listed ? delivery.destinations(i).keep() : delivery.keep()) ||
        (keep_above > 0 && bytes > keep_above - reply_bytes)) {
      outputs[i].place = Place::kResident;
    } else if (reply_bytes += bytes; !streamed && reply_bytes > worker.options.message_bytes) {
      return absl::ResourceExhaustedError(absl::StrFormat(
          "the reply would take %s, but a message is limited to %s; set delivery.keep and "
          "download the result, or raise phasord's --max-message",
          runtime::FormatBytes(reply_bytes), runtime::FormatBytes(worker.options.message_bytes)));
    }
  }
  return absl::OkStatus();
}

absl::Status Call::PlaceShared(Worker& worker, const v1::SharedRange& range, int index) {
  const auto field = [&] { return absl::StrFormat("delivery.destinations[%d].shared.", index); };
  const int64_t bytes = runtime::OutputBytes(graph, index);
  if (range.size() < bytes) {
    return ops::Invalid("%ssize is %d, but the output is %s and needs %d", field(), range.size(),
                        ToString(graph.OutputSpec(index)), bytes);
  }
  auto found = worker.regions->Find(*account, range);
  if (!found.ok()) return Prefixed(field(), found.status());
  outputs[index] = {.place = Place::kShared, .shared = *std::move(found)};
  shared_outputs_.resize(index);
  shared_outputs_.emplace_back(range).set_size(bytes);
  return absl::OkStatus();
}

}  // namespace phasor::rpc
