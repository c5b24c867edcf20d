#ifndef PHASOR_CLIENT_SRC_EXCHANGE_H_
#define PHASOR_CLIENT_SRC_EXCHANGE_H_

#include <condition_variable>
#include <cstdint>
#include <deque>
#include <list>
#include <memory>
#include <mutex>
#include <thread>
#include <vector>

#include "client/src/exchange_stream.h"
#include "client/src/route.h"

namespace phasor::sdk {

// Packs the started calls of one route into shared messages. A stream that is free takes whatever
// waits, so a lone call leaves at once and messages grow with the load. Streams open as they are
// needed and close when idle. Thread-safe.
class Exchange {
 public:
  // A message holds up to `message_bytes`, or one call that is larger.
  Exchange(std::shared_ptr<Route> route, int64_t message_bytes, AnswerHandler on_answer);

  // Breaks the streams off. Their tasks go to the handler.
  ~Exchange();

  // These two do not block.
  void Submit(std::unique_ptr<Task> task);
  void Cancel(uint64_t id);

  // Whether no stream is open.
  bool idle();

 private:
  // A stream and the thread that writes to it. The flags and `cancels` are under `mutex_`.
  struct Writer {
    Writer(Exchange& exchange, int lane);

    const int lane;
    const absl::Time opened;
    ExchangeStream stream;
    std::vector<uint64_t> cancels;
    bool accepting = true;  // Takes new calls.
    bool ended = false;     // The worker has ended the stream.
    bool finished = false;  // The thread has nothing more to do.
    std::thread thread;
  };

  void Serve(Writer& writer);
  // Blocks until there is something to send. False if the stream should close instead.
  bool TakeWork(Writer& writer, Tasks& tasks, std::vector<uint64_t>& cancels);

  // These require the lock.
  void OpenStreamIfNeeded();
  void Retire(Writer& writer);
  Tasks TakeWaiting(int64_t bytes);

  const std::shared_ptr<Route> route_;
  const int64_t message_bytes_;
  const AnswerHandler on_answer_;

  std::mutex mutex_;
  std::condition_variable wake_accepting_;
  std::condition_variable wake_retired_;
  std::deque<std::unique_ptr<Task>> waiting_;
  int64_t waiting_bytes_ = 0;
  std::list<Writer> writers_;
  int accepting_ = 0;
  bool closing_ = false;
};

}  // namespace phasor::sdk

#endif  // PHASOR_CLIENT_SRC_EXCHANGE_H_
