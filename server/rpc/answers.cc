#include "rpc/answers.h"

#include <algorithm>
#include <iterator>
#include <string>
#include <utility>

#include "rpc/sessions.h"

namespace phasor::rpc {
namespace {

// About what an answer takes beside its samples, at most.
constexpr int64_t kAnswerOverhead = 512;

void SetError(const absl::Status& status, v1::ExchangeResponse::Entry& entry) {
  entry.clear_result();
  entry.set_code(status.raw_code());
  entry.set_message(std::string(status.message()));
}

}  // namespace

Parcel TakeMessage(Parcels& parcels) {
  // Messages laid end to end parse as one that has all of their entries.
  Parcel joined;
  std::vector<grpc::Slice> slices;
  std::vector<grpc::Slice> more;
  size_t bytes = 0;
  do {
    Parcel& next = parcels.front();
    bytes += next.message.Length();
    (void)next.message.Dump(&more);  // Fails only for a buffer that was never made.
    std::ranges::move(more, std::back_inserter(slices));
    std::ranges::move(next.memory, std::back_inserter(joined.memory));
    joined.calls += next.calls;
    joined.request_bytes += next.request_bytes;
    parcels.pop_front();
  } while (!parcels.empty() && bytes + parcels.front().message.Length() <= kChunkBytes);
  joined.message = {slices.data(), slices.size()};
  return joined;
}

absl::Status Answers::Add(Worker& worker, Call& call) {
  v1::ExchangeResponse::Entry& entry = NewEntry(call.id, call.memory.running.amount());
  absl::Status status = call.Answer(worker, *entry.mutable_result(), payloads_);
  if (!status.ok()) SetError(status, entry);
  open_.memory.push_back(std::move(call.memory.running));
  open_.request_bytes += call.request_bytes;
  return status;
}

void Answers::AddRefusal(uint64_t id, const absl::Status& status) {
  SetError(status, NewEntry(id, 0));
}

v1::ExchangeResponse::Entry& Answers::NewEntry(uint64_t id, int64_t bytes) {
  if (bytes_ + bytes + kAnswerOverhead > kChunkBytes) Seal();
  bytes_ += bytes + kAnswerOverhead;
  ++open_.calls;
  v1::ExchangeResponse::Entry& entry = *response_->add_answers();
  entry.set_id(id);
  return entry;
}

void Answers::Seal() {
  if (open_.calls == 0) return;
  open_.message = wire::Encode(*response_, payloads_);
  sealed_.push_back(std::exchange(open_, {}));
  response_->Clear();
  payloads_.clear();
  bytes_ = 0;
}

Parcels Answers::Finish() {
  Seal();
  return std::move(sealed_);
}

}  // namespace phasor::rpc
