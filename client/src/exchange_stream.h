#ifndef PHASOR_CLIENT_SRC_EXCHANGE_STREAM_H_
#define PHASOR_CLIENT_SRC_EXCHANGE_STREAM_H_

#include <cstdint>
#include <functional>
#include <memory>
#include <mutex>
#include <thread>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "client/src/job.h"
#include "client/src/reply.h"
#include "client/src/route.h"
#include "client/src/ticket.h"
#include "client/src/window.h"
#include "grpcpp/support/sync_stream.h"

namespace phasor::sdk {

// A started call, which belongs to whoever is to move it on next.
struct Task {
  Window::Seat seat;
  uint64_t id = 0;
  std::shared_ptr<Ticket> ticket;
  Job job;
};

using Tasks = std::vector<std::unique_ptr<Task>>;

// Takes a task back with the worker's reply, or with why there is none. Must not block.
using AnswerHandler = std::function<void(std::unique_ptr<Task>, const absl::StatusOr<Reply>&)>;

// An Exchange entry's `timeout_us`.
int64_t TimeoutMicroseconds(absl::Time deadline);

absl::Status StatusOf(const v1::ExchangeResponse::Entry& answer);

// One Exchange RPC, with the thread that reads its answers. One other thread calls Open, Send and
// Close, in that order; the rest is thread-safe.
class ExchangeStream {
 public:
  // The reading thread calls `on_end` when no more answers can come.
  ExchangeStream(const AnswerHandler& on_answer, std::function<void()> on_end)
      : on_answer_(on_answer), on_end_(std::move(on_end)) {}

  // Blocks while the lane connects.
  void Open(Route& route, int lane);

  // Writes one message, and blocks while the worker is not reading. False if the stream is broken.
  bool Send(Tasks tasks, const std::vector<uint64_t>& cancels);

  // Waits for the worker to end the stream, and fails what it has not answered with the status
  // that this returns, which is never OK.
  absl::Status Close();

  // Makes the others return soon.
  void Abort() { context_.TryCancel(); }

  bool Awaits(uint64_t id);
  int unanswered();

 private:
  void ReadAnswers();
  void Deliver(const v1::ExchangeResponse& response, absl::Span<const wire::Bytes> payloads);

  const AnswerHandler& on_answer_;
  const std::function<void()> on_end_;
  std::shared_ptr<grpc::Channel> channel_;
  grpc::ClientContext context_;
  std::unique_ptr<grpc::ClientReaderWriter<grpc::ByteBuffer, grpc::ByteBuffer>> rpc_;
  wire::Encoder encoder_;
  std::thread reader_;

  std::mutex mutex_;
  absl::flat_hash_map<uint64_t, std::unique_ptr<Task>> unanswered_;
};

}  // namespace phasor::sdk

#endif  // PHASOR_CLIENT_SRC_EXCHANGE_STREAM_H_
