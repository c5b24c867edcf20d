#include "client/src/exchange.h"

#include <algorithm>
#include <limits>
#include <utility>

#include "absl/time/clock.h"

namespace phasor::sdk {
namespace {

// A stream closes after this long without work. One that could lead to any of several workers
// also stops taking calls at this age, so that the balancer gets to choose again.
constexpr absl::Duration kStreamLifetime = absl::Seconds(1);
constexpr int kMostStreams = 16;

// A stream with this many calls unanswered keeps the worker busy anyway. It rests after a message
// that was not full, since fewer and larger messages cost both sides less.
constexpr int kBusyCalls = 16;
constexpr absl::Duration kBusyRest = absl::Microseconds(150);

// Even a call without samples takes time to encode, so it takes room in a message too.
int64_t WeightOf(const Task& task) { return std::max<int64_t>(task.job.request_bytes, 2048); }

}  // namespace

Exchange::Writer::Writer(Exchange& exchange, int lane)
    : lane(lane), opened(absl::Now()), stream(exchange.on_answer_, [this, &exchange] {
        const std::lock_guard lock(exchange.mutex_);
        ended = true;
        exchange.wake_accepting_.notify_all();
        exchange.wake_retired_.notify_all();
      }) {}

Exchange::Exchange(std::shared_ptr<Route> route, int64_t message_bytes, AnswerHandler on_answer)
    : route_(std::move(route)), message_bytes_(message_bytes), on_answer_(std::move(on_answer)) {}

Exchange::~Exchange() {
  {
    const std::lock_guard lock(mutex_);
    closing_ = true;
  }
  for (Writer& writer : writers_) writer.stream.Abort();
  for (Writer& writer : writers_) writer.thread.join();
}

void Exchange::Submit(std::unique_ptr<Task> task) {
  std::unique_lock lock(mutex_);
  const bool first = waiting_.empty();
  waiting_bytes_ += WeightOf(*task);
  waiting_.push_back(std::move(task));
  OpenStreamIfNeeded();
  // Otherwise a writer is on its way already, and has room for this call too.
  const bool wake = first || waiting_bytes_ > message_bytes_;
  lock.unlock();
  if (wake) wake_accepting_.notify_one();
}

void Exchange::Cancel(uint64_t id) {
  const std::lock_guard lock(mutex_);
  for (Writer& writer : writers_) {
    if (!writer.stream.Awaits(id)) continue;
    writer.cancels.push_back(id);
    (writer.accepting ? wake_accepting_ : wake_retired_).notify_all();
  }
}

bool Exchange::idle() {
  const std::lock_guard lock(mutex_);
  return std::ranges::all_of(writers_, &Writer::finished);
}

void Exchange::OpenStreamIfNeeded() {
  const bool wants_more = route_->balanced() || waiting_bytes_ > message_bytes_;
  if (closing_ || waiting_.empty() || accepting_ >= (wants_more ? kCallLanes : 1)) return;
  writers_.remove_if([](Writer& writer) {
    if (writer.finished) writer.thread.join();
    return writer.finished;
  });
  int lane = 0;
  const auto in_use = [&](const Writer& writer) { return writer.accepting && writer.lane == lane; };
  while (std::ranges::any_of(writers_, in_use)) ++lane;
  Writer& writer = writers_.emplace_back(*this, lane);
  ++accepting_;
  writer.thread = std::thread(&Exchange::Serve, this, std::ref(writer));
}

void Exchange::Retire(Writer& writer) {
  if (!std::exchange(writer.accepting, false)) return;
  --accepting_;
  OpenStreamIfNeeded();
  wake_accepting_.notify_one();  // In case this writer took the signal that a call is waiting.
}

Tasks Exchange::TakeWaiting(int64_t bytes) {
  Tasks tasks;
  for (; !waiting_.empty(); waiting_.pop_front()) {
    const int64_t weight = WeightOf(*waiting_.front());
    if (weight > bytes && !tasks.empty()) break;
    bytes -= weight;
    waiting_bytes_ -= weight;
    tasks.push_back(std::move(waiting_.front()));
  }
  return tasks;
}

bool Exchange::TakeWork(Writer& writer, Tasks& tasks, std::vector<uint64_t>& cancels) {
  std::unique_lock lock(mutex_);
  if (waiting_bytes_ < message_bytes_ && writer.stream.unanswered() >= kBusyCalls) {
    lock.unlock();
    absl::SleepFor(kBusyRest);
    lock.lock();
  }
  for (bool rested = false; !writer.ended;) {
    const bool aged = route_->balanced() && absl::Now() - writer.opened > kStreamLifetime &&
                      std::ssize(writers_) < kMostStreams;
    if (aged) Retire(writer);
    tasks = writer.accepting ? TakeWaiting(message_bytes_) : Tasks();
    cancels = std::exchange(writer.cancels, {});
    if (!waiting_.empty()) wake_accepting_.notify_one();
    if (!tasks.empty() || !cancels.empty()) return true;
    if ((rested || !writer.accepting) && writer.stream.unanswered() == 0) break;
    rested =
        (writer.accepting ? wake_accepting_ : wake_retired_)
            .wait_for(lock, absl::ToChronoNanoseconds(kStreamLifetime)) == std::cv_status::timeout;
  }
  return false;
}

void Exchange::Serve(Writer& writer) {
  writer.stream.Open(*route_, writer.lane);
  Tasks tasks;
  std::vector<uint64_t> cancels;
  bool sent = false;
  bool broken = false;
  while (!broken && TakeWork(writer, tasks, cancels)) {
    broken = !writer.stream.Send(std::move(tasks), cancels);
    sent |= !broken;
  }
  {
    const std::lock_guard lock(mutex_);
    // If the worker is unreachable, what waits would only open one doomed stream after another.
    const bool doomed = !sent && (writer.ended || broken);
    tasks = doomed ? TakeWaiting(std::numeric_limits<int64_t>::max()) : Tasks();
    Retire(writer);
  }
  const absl::Status status = writer.stream.Close();
  for (std::unique_ptr<Task>& task : tasks) on_answer_(std::move(task), status);
  const std::lock_guard lock(mutex_);
  writer.finished = true;
}

}  // namespace phasor::sdk
