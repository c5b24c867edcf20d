#include "client/src/transfer.h"

#include <algorithm>
#include <atomic>

#include "base/status_macros.h"
#include "client/src/array_access.h"
#include "client/src/rpc.h"
#include "proto/codec.h"

namespace phasor::sdk {
namespace {

// Small enough to stay in cache between its copy and the socket, and to overlap the two.
constexpr int64_t kChunkBytes = 1 << 20;

// One connection's share of a transfer.
struct Stripe {
  int lane = kCallLanes;
  int64_t begin = 0;
  int64_t end = 0;
  const std::atomic<bool>* abandoned = nullptr;  // Set once another stripe has failed.
};

int StripeCount(int64_t size) {
  return static_cast<int>(std::clamp<int64_t>(size / kChunkBytes, 1, kBulkLanes));
}

absl::Status ForEachStripe(Connection& connection, int64_t size, Watch& watch,
                           absl::FunctionRef<absl::Status(const Stripe&)> move) {
  constexpr int64_t kPage = 4096;
  const int count = StripeCount(size);
  const auto edge = [&](int i) { return i == count ? size : size / count * i / kPage * kPage; };
  std::atomic<bool> abandoned = false;
  return connection.helpers().RunParts(count, watch, [&](int i) {
    absl::Status status = move({kCallLanes + i, edge(i), edge(i + 1), &abandoned});
    // Only the first failure is a cause; those after it may be its effects.
    return status.ok() || abandoned.exchange(true) ? absl::OkStatus() : status;
  });
}

// Sends `request` and the stripe's bytes on one stream, and returns the array's handle.
absl::StatusOr<std::string> WriteStripe(Connection& connection, Route& worker,
                                        v1::UploadRequest request, const Input& input,
                                        const Stripe& stripe, Watch& watch) {
  StreamRpc rpc(worker, stripe.lane, "Upload", watch, watch.deadline());
  const int64_t chunk_bytes = std::min(kChunkBytes, connection.inline_bytes());
  for (int64_t offset = stripe.begin;; request.Clear()) {
    if (stripe.abandoned != nullptr && *stripe.abandoned) return absl::AbortedError("abandoned");
    const int64_t size = std::min(chunk_bytes, stripe.end - offset);
    PHASOR_ASSIGN_OR_RETURN(const wire::Bytes payload,
                            PayloadOf(input, offset, size, connection.buffers()));
    if (size > 0) request.mutable_chunk()->set_offset(offset);
    const grpc::ByteBuffer message = wire::Encode(request, {&payload, 1});
    offset += size;
    if (offset == stripe.end) rpc.WriteLast(message);
    if (offset == stripe.end || !rpc.Write(message)) break;
  }
  grpc::ByteBuffer reply;
  rpc.Read(reply);
  PHASOR_RETURN_IF_ERROR(rpc.Finish());
  v1::Array array;
  PHASOR_RETURN_IF_ERROR(Parse(reply, array));
  return array.handle();
}

absl::Status ReadStripe(Route& worker, const std::string& handle, char* destination,
                        const Stripe& stripe, Watch& watch) {
  v1::DownloadRequest request;
  request.set_handle(handle);
  request.set_offset(stripe.begin);
  request.set_size(stripe.end - stripe.begin);
  StreamRpc rpc(worker, stripe.lane, "Download", watch, watch.deadline());
  rpc.WriteLast(Serialize(request));
  int64_t offset = stripe.begin;
  v1::Chunk chunk;
  wire::Payloads payloads;
  for (grpc::ByteBuffer message; rpc.Read(message); offset += payloads[0].size()) {
    if (*stripe.abandoned) return absl::AbortedError("abandoned");
    PHASOR_RETURN_IF_ERROR(wire::Decode(message, chunk, payloads));
    if (chunk.offset() != offset || payloads[0].size() > stripe.end - offset) {
      return absl::InternalError("the worker sent a chunk that was not asked for");
    }
    payloads[0].CopyTo(destination + offset);
  }
  PHASOR_RETURN_IF_ERROR(rpc.Finish());
  if (offset == stripe.end) return absl::OkStatus();
  PHASOR_RETURN_IF_ERROR(watch.Check());
  return absl::InternalError("the worker ended a download early");
}

}  // namespace

absl::StatusOr<wire::Bytes> PayloadOf(const Input& input, int64_t offset, int64_t size,
                                      BufferCache& buffers) {
  const char* data = static_cast<const char*>(input.array().data()) + offset;
  if (!input.borrowed()) return wire::Bytes::Share(data, size, ArrayAccess::OwnerOf(input.array()));
  if (size < BufferCache::kSmallestCached) return wire::Bytes::Copy(data, size);
  PHASOR_ASSIGN_OR_RETURN(const Array copy, buffers.CopyOf({DType::kUint8, {size}, data, size}));
  return wire::Bytes::Share(copy.data(), size, ArrayAccess::OwnerOf(copy));
}

absl::StatusOr<Array> UploadArray(Connection& connection, const std::shared_ptr<Route>& worker,
                                  const Input& input, Watch& watch) {
  const ArrayView& view = input.array().view();
  // Several stripes need the handle first, and a stream gives it only as it ends.
  const bool striped = StripeCount(view.size_bytes) > 1;
  v1::UploadRequest request;
  request.set_dtype(ToProto(view.dtype));
  request.mutable_shape()->Add(view.shape.begin(), view.shape.end());
  request.set_partial(striped);
  PHASOR_ASSIGN_OR_RETURN(const std::string handle,
                          WriteStripe(connection, *worker, request, input,
                                      {.end = striped ? 0 : view.size_bytes}, watch));
  Array resident = ArrayAccess::MakeResident(view, worker, handle);
  if (!striped) return resident;

  request.Clear();
  request.set_handle(handle);
  const absl::Status status =
      ForEachStripe(connection, view.size_bytes, watch, [&](const Stripe& stripe) {
        return WriteStripe(connection, *worker, request, input, stripe, watch).status();
      });
  // One broken connection removes the array, and another stripe may be the first to hear of it.
  if (absl::IsNotFound(status)) return absl::UnavailableError(status.message());
  PHASOR_RETURN_IF_ERROR(status);
  return resident;
}

absl::Status DownloadArray(Connection& connection, const Array& resident, Array& destination,
                           Watch& watch) {
  const std::shared_ptr<Route> worker = connection.Own(ArrayAccess::RouteOf(resident));
  const std::string handle = resident.handle();
  auto* data = static_cast<char*>(destination.mutable_data());
  return ForEachStripe(connection, resident.size_bytes(), watch, [&](const Stripe& stripe) {
    return ReadStripe(*worker, handle, data, stripe, watch);
  });
}

}  // namespace phasor::sdk
