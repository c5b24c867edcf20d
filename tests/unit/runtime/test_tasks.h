#ifndef PHASOR_TESTS_UNIT_RUNTIME_TEST_TASKS_H_
#define PHASOR_TESTS_UNIT_RUNTIME_TEST_TASKS_H_

#include <condition_variable>
#include <memory>
#include <mutex>
#include <vector>

#include "runtime/task.h"

// Tasks on vectors of doubles, with results that are easy to foresee.
namespace phasor::runtime {

// A task that owns its input and is its own listener.
class TestTask : public Task, public Listener {
 public:
  // Blocks until the task is done, and returns its status.
  absl::Status Await();

  // Blocks until the task has ended a round, and returns what that round gave.
  std::vector<double> AwaitRound();

  // Takes the first output, as far as it has come.
  std::vector<double> TakeResult();

  std::vector<double> values;  // The input.
  std::vector<double> progress;

 private:
  void OnDone(absl::Span<const TaskPtr> tasks) override;
  void OnProgress(double fraction) override { progress.push_back(fraction); }
  void OnRound(const TaskPtr& task) override;

  std::mutex mutex_;
  std::condition_variable changed_;
  bool done_ = false;
  bool paused_ = false;
};

using TestTaskPtr = std::shared_ptr<TestTask>;

// 0, 1, ... count - 1, each times `factor`.
std::vector<double> Ramp(int64_t count, double factor = 1);

// Multiplies `values` by `factor`. Tasks of one length share a key.
TestTaskPtr Scaling(Account& account, std::vector<double> values, double factor);

// Returns `values`, but fails if one is negative.
TestTaskPtr Checking(Account& account, std::vector<double> values);

// Adds `steps` to each of kLengthyCount values, with a millisecond of the fake device a step.
inline constexpr int64_t kLengthyCount = 1 << 19;
TestTaskPtr Lengthy(Account& account, int steps);

// The DFT of `length` zeros.
TestTaskPtr Transforming(Account& account, int64_t length);

// The sum of 0, 1, ... count - 1, which are never stored.
TestTaskPtr Summing(Account& account, int64_t count);

// Gives Ramp(rows), `rows_per_round` at a time.
TestTaskPtr InRounds(Account& account, int64_t rows, int64_t rows_per_round);

}  // namespace phasor::runtime

#endif  // PHASOR_TESTS_UNIT_RUNTIME_TEST_TASKS_H_
