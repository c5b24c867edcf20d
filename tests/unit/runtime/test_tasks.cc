#include "test_tasks.h"

#include <cstring>
#include <utility>

#include "absl/functional/function_ref.h"
#include "plan/elementwise.h"
#include "plan/reductions.h"
#include "plan/transforms.h"
#include "plan/views.h"

namespace phasor::runtime {
namespace {

TestTaskPtr NewTask(Account& account, std::vector<double> values,
                    absl::FunctionRef<plan::Value(plan::Value)> compute) {
  auto task = std::make_shared<TestTask>();
  task->account = &account;
  task->listener = {task, task.get()};
  task->values = std::move(values);
  const plan::Value input = task->graph.Input({.shape = {std::ssize(task->values)}});
  task->graph.AddOutput("output", compute(input));
  task->outputs.resize(1);

  // In two views, as the network delivers it.
  const absl::Span<const std::byte> bytes(reinterpret_cast<const std::byte*>(task->values.data()),
                                          task->values.size() * sizeof(double));
  task->inputs.push_back(
      {.bytes = {bytes.first(bytes.size() / 3), bytes.subspan(bytes.size() / 3)}});
  return task;
}

}  // namespace

absl::Status TestTask::Await() {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [&] { return done_; });
  return status;
}

std::vector<double> TestTask::AwaitRound() {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [&] { return paused_; });
  paused_ = false;
  return TakeResult();
}

std::vector<double> TestTask::TakeResult() {
  std::vector<double> result;
  for (const Piece& piece : std::exchange(outputs.front().bytes, {})) {
    const auto* first = reinterpret_cast<const double*>(piece.data.get());
    result.insert(result.end(), first, first + piece.size / sizeof(double));
  }
  return result;
}

void TestTask::OnDone(absl::Span<const TaskPtr>) {
  const std::lock_guard lock(mutex_);
  done_ = true;
  changed_.notify_all();
}

void TestTask::OnRound(const TaskPtr&) {
  const std::lock_guard lock(mutex_);
  paused_ = true;
  changed_.notify_all();
}

std::vector<double> Ramp(int64_t count, double factor) {
  std::vector<double> values(count);
  for (int64_t i = 0; i < count; ++i) values[i] = static_cast<double>(i) * factor;
  return values;
}

TestTaskPtr Scaling(Account& account, std::vector<double> values, double factor) {
  return NewTask(account, std::move(values),
                 [&](plan::Value input) { return input * input.graph().Parameter(factor); });
}

TestTaskPtr Checking(Account& account, std::vector<double> values) {
  return NewTask(account, std::move(values), [](plan::Value input) {
    const plan::Value zero = input.graph().Constant(0, input.dtype());
    return input.graph().Check(input, plan::Apply(plan::Op::kLessEqual, {zero, input}),
                               "$0 is negative");
  });
}

TestTaskPtr Lengthy(Account& account, int steps) {
  return NewTask(account, std::vector<double>(kLengthyCount), [&](plan::Value value) {
    for (int i = 0; i < steps; ++i) value = plan::Materialize(value + 1);
    return value;
  });
}

TestTaskPtr Transforming(Account& account, int64_t length) {
  return NewTask(account, std::vector<double>(length), [](plan::Value input) {
    return plan::Dft(plan::Cast(input, plan::DType::kComplex128), {0}, plan::Direction::kForward);
  });
}

TestTaskPtr Summing(Account& account, int64_t count) {
  return NewTask(account, {1}, [&](plan::Value one) {
    const plan::Value terms = plan::Cast(one.graph().Iota(count), one.dtype()) * one;
    return plan::Reduce(terms, plan::Reduction::kSum, {0});
  });
}

TestTaskPtr InRounds(Account& account, int64_t rows, int64_t rows_per_round) {
  return NewTask(account, {1}, [&](plan::Value one) {
    plan::Graph& graph = one.graph();
    const plan::Value row =
        graph.SplitIntoRounds(rows, rows_per_round) + graph.Iota(rows_per_round);
    return plan::Cast(row, one.dtype()) * one;
  });
}

}  // namespace phasor::runtime
