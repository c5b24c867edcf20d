#include <algorithm>
#include <utility>

#include "base/status_macros.h"
#include "ops/validate.h"
#include "proto/codec.h"
#include "proto/sizes.h"
#include "rpc/arrays.h"
#include "rpc/messages.h"
#include "rpc/sessions.h"

namespace phasor::rpc {
namespace {

// Fetches each chunk from the device only once the one before has left.
class DownloadSession final : public Session {
 public:
  using Session::Session;

 private:
  absl::Status OnStart(const grpc::ByteBuffer& message) override {
    v1::DownloadRequest request;
    PHASOR_RETURN_IF_ERROR(Parse(message, request));
    auto array =
        worker().runtime->arrays().FindSealed(account(), request.handle(), runtime::Clock::now());
    if (!array.ok()) return OfHandle(request.handle(), array.status());
    const int64_t bytes = (*array)->spec.bytes();
    if (!wire::RangeFits(request.offset(), request.size(), bytes)) {
      return ops::Invalid("offset is %d and size is %d; keep them inside the array's %d bytes",
                          request.offset(), request.size(), bytes);
    }
    Change([&] {
      array_ = *std::move(array);
      next_ = request.offset();
      stop_ = request.size() == 0 ? bytes : next_ + request.size();
    });
    return absl::OkStatus();
  }

  std::optional<grpc::ByteBuffer> NextMessage() override {
    const int64_t size = std::min(stop_ - next_, kChunkBytes);
    absl::StatusOr<runtime::Pieces> pieces = runtime::Pieces();
    if (size > 0) pieces = worker().runtime->copier().Read(array_, next_, size);
    if (size == 0 || !pieces.ok()) {
      array_ = nullptr;
      EndWith(pieces.status());
      return std::nullopt;
    }
    v1::Chunk chunk;
    chunk.set_offset(std::exchange(next_, next_ + size));
    return wire::Encode(chunk, {Lend(*pieces)});
  }

  std::shared_ptr<const runtime::Array> array_;
  int64_t next_ = 0;
  int64_t stop_ = 0;
};

}  // namespace

std::shared_ptr<Session> NewDownloadSession(const Session::Origin& origin) {
  return std::make_shared<DownloadSession>(origin);
}

}  // namespace phasor::rpc
