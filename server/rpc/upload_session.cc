#include <string>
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

// Writes chunks into a new array, or into an unfinished one that another stream began.
class UploadSession final : public Session {
 public:
  using Session::Session;

  ~UploadSession() override {
    if (may_remove_ && !succeeded()) store().Remove(account(), handle_);
  }

 private:
  runtime::ArrayStore& store() const { return worker().runtime->arrays(); }

  absl::Status OnStart(const grpc::ByteBuffer&) override {
    if (worker().draining) return ShuttingDown();
    Read(/*is_due=*/true);
    return absl::OkStatus();
  }

  absl::Status OnRead(const grpc::ByteBuffer* message) override {
    absl::Status status = message != nullptr ? Receive(*message) : Conclude();
    // The destructor is too late for a caller that hears of the error and looks at once.
    if (!status.ok() && may_remove_) store().Remove(account(), handle_);
    if (!status.ok()) array_ = nullptr;
    return status;
  }

  absl::Status Receive(const grpc::ByteBuffer& message) {
    v1::UploadRequest request;
    wire::Payloads payloads;
    PHASOR_RETURN_IF_ERROR(wire::Decode(message, request, payloads, kMaxDescriptionBytes));
    if (array_ == nullptr) {
      PHASOR_RETURN_IF_ERROR(request.handle().empty() ? Create(request) : Join(request.handle()));
    }
    PHASOR_RETURN_IF_ERROR(Write(request.chunk().offset(), payloads.front()));
    Read(/*is_due=*/true);
    return absl::OkStatus();
  }

  absl::Status Create(const v1::UploadRequest& request) {
    PHASOR_ASSIGN_OR_RETURN(plan::ArraySpec spec, ReadSpec(request.dtype(), request.shape()));
    const int64_t bytes = spec.bytes();
    PHASOR_ASSIGN_OR_RETURN(runtime::Reservation memory, account().ReserveResident(bytes));
    PHASOR_ASSIGN_OR_RETURN(array_, runtime::Array::Create(worker().runtime->device(),
                                                           std::move(spec), std::move(memory)));
    PHASOR_ASSIGN_OR_RETURN(handle_, store().Add(account(), array_, bytes, runtime::Clock::now()));
    may_remove_ = true;
    owed_ = request.partial() ? 0 : bytes;
    return absl::OkStatus();
  }

  absl::Status Join(const std::string& handle) {
    auto found = store().Find(account(), handle, runtime::Clock::now());
    if (!found.ok()) return OfHandle(handle, found.status());
    handle_ = handle;
    array_ = std::move(found->array);
    may_remove_ = found->unwritten > 0;
    return absl::OkStatus();
  }

  absl::Status Write(int64_t offset, const wire::Bytes& data) {
    if (!wire::RangeFits(offset, data.size(), array_->spec.bytes())) {
      return ops::Invalid(
          "chunk.offset is %d and chunk.data has %d bytes; keep them inside the "
          "array's %d bytes",
          offset, data.size(), array_->spec.bytes());
    }
    if (data.empty()) return absl::OkStatus();
    absl::Status status = store().Claim(account(), handle_, offset, data.size());
    if (status.ok()) status = worker().runtime->copier().Write(*array_, offset, ViewsOf(data));
    if (status.ok()) status = store().Commit(account(), handle_, data.size());
    owed_ -= data.size();
    return absl::IsNotFound(status) ? OfHandle(handle_, status) : status;
  }

  absl::Status Conclude() {
    if (array_ == nullptr) {
      return ops::Invalid("the upload had no message; begin it with a dtype and a shape");
    }
    if (owed_ > 0) {
      return ops::Invalid(
          "the upload ended with %d of the array's %d bytes missing; send them "
          "all, or set partial",
          owed_, array_->spec.bytes());
    }
    // This starts the lease, and notices if another stream broke the upload.
    const auto found = store().Find(account(), handle_, runtime::Clock::now());
    if (!found.ok()) return OfHandle(handle_, found.status());
    v1::Array reply;
    WriteSpec(std::exchange(array_, nullptr)->spec, reply);
    reply.set_handle(handle_);
    Reply(Serialize(reply));
    return absl::OkStatus();
  }

  // Only one read is under way at a time, so these need no lock.
  std::shared_ptr<const runtime::Array> array_;
  std::string handle_;
  int64_t owed_ = 0;         // The bytes that this stream must still write.
  bool may_remove_ = false;  // The array, if the stream breaks: never one that was already sealed.
};

}  // namespace

std::shared_ptr<Session> NewUploadSession(const Session::Origin& origin) {
  return std::make_shared<UploadSession>(origin);
}

}  // namespace phasor::rpc
