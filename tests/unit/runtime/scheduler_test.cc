// The scheduler's threads, on a fake device that stands in for a GPU and then for the host.
#include "runtime/scheduler.h"

#include <limits>
#include <thread>
#include <vector>

#include "fake_device/fake_device.h"
#include "runtime/runtime.h"
#include "runtime/shared_memory.h"
#include "support/status_matchers.h"
#include "test_tasks.h"

namespace phasor::runtime {
namespace {

using absl::StatusCode;
using test::FailsWith;
using test::IsOk;
using testing::Each;
using testing::ElementsAre;

class SchedulerTest : public testing::TestWithParam<bool> {
 protected:
  ~SchedulerTest() override {
    device_.launch_gate().Open();
    device_.compile_gate().Open();
  }

  void Restart(const Limits& limits) { runtime_ = Runtime::Create(device_, limits).value(); }
  Account& account() { return runtime_->AccountOf(""); }
  Scheduler& scheduler() { return runtime_->scheduler(); }

  TestTaskPtr Start(TestTaskPtr task) {
    scheduler().Submit({task});
    return task;
  }

  // Keeps every stream busy until the launch gate opens. New keys never run on this thread.
  std::vector<TestTaskPtr> OccupyStreams() {
    std::vector<TestTaskPtr> tasks(scheduler().streams());
    for (TestTaskPtr& task : tasks) {
      device_.launch_gate().Hold(1);
      task = Start(Scaling(account(), Ramp(next_length_++), 1));
      device_.launch_gate().AwaitHeld();
    }
    return tasks;
  }

  // Makes and runs `count` tasks until they share one launch, which takes a compiled batch size.
  template <typename Make>
  std::vector<TestTaskPtr> RunTogether(int count, Make make) {
    while (true) {
      std::vector<TestTaskPtr> tasks(count);
      for (int i = 0; i < count; ++i) tasks[i] = make(i);
      scheduler().Submit({tasks.begin(), tasks.end()});
      for (const TestTaskPtr& task : tasks) task->Await().IgnoreError();
      if (tasks.front()->timing.batch_size == count) return tasks;
    }
  }

  std::vector<double> Download(const std::shared_ptr<const Array>& array) {
    TestTask holder;
    holder.outputs = {{.bytes = runtime_->copier().Read(array, 0, array->spec.bytes()).value()}};
    return holder.TakeResult();
  }

  // The result of `task`, kept on the device.
  std::shared_ptr<const Array> Keep(const TestTaskPtr& task) {
    task->outputs[0].place = Output::Place::kResident;
    EXPECT_THAT(Start(task)->Await(), IsOk());
    return task->outputs[0].resident;
  }

  test::FakeDevice device_{/*is_host=*/GetParam()};
  std::unique_ptr<Runtime> runtime_ = Runtime::Create(device_, {}).value();
  int next_length_ = 5000;
};

INSTANTIATE_TEST_SUITE_P(, SchedulerTest, testing::Bool(),
                         [](const auto& info) { return info.param ? "Host" : "Accelerator"; });

TEST_P(SchedulerTest, AReductionThatWouldRunForHoursIsRefused) {
  EXPECT_THAT(Start(Summing(account(), int64_t{1} << 44))->Await(),
              FailsWith(StatusCode::kResourceExhausted, "reduce a part at a time"));
  const TestTaskPtr brief = Start(Summing(account(), 1000));
  ASSERT_THAT(brief->Await(), IsOk());
  EXPECT_THAT(brief->TakeResult(), ElementsAre(499'500));
}

TEST_P(SchedulerTest, RunsTasksOfEverySize) {
  for (const int64_t count : {0, 1, 1000, 30'000, 100'000, 1'000'003}) {
    const TestTaskPtr task = Start(Scaling(account(), Ramp(count), 3));
    ASSERT_THAT(task->Await(), IsOk());
    EXPECT_TRUE(task->TakeResult() == Ramp(count, 3)) << count;
    EXPECT_EQ(task->timing.batch_size, 1);
  }
}

TEST_P(SchedulerTest, EachTaskOfABatchGetsItsOwnResultEvenBesideNans) {
  const double nan = std::numeric_limits<double>::quiet_NaN();
  // The longer ones go through copies, and on an accelerator seven leave a seat empty.
  for (const int64_t length : {3, 20'001}) {
    const auto tasks = RunTogether(GetParam() ? 8 : 7, [&](int i) {
      return Scaling(account(), Ramp(length, i == 2 ? nan : i), i + 1);
    });
    for (const int i : {0, 1, 3, 4, 5, 6}) {
      EXPECT_TRUE(tasks[i]->TakeResult() == Ramp(length, i * (i + 1))) << length << ", " << i;
    }
  }
}

TEST_P(SchedulerTest, ABadValueFailsItsOwnTaskAlone) {
  const auto tasks = RunTogether(4, [&](int i) { return Checking(account(), {1, i - 1.0}); });
  EXPECT_THAT(tasks[0]->status, FailsWith(StatusCode::kInvalidArgument, "-1 is negative"));
  EXPECT_THAT(tasks[1]->TakeResult(), ElementsAre(1, 0));
  EXPECT_THAT(tasks[3]->TakeResult(), ElementsAre(1, 2));

  EXPECT_THAT(Start(Checking(account(), Ramp(100'000, -1)))->Await(),
              FailsWith(StatusCode::kInvalidArgument, "is negative"));
  EXPECT_THAT(Start(Checking(account(), Ramp(100'000)))->Await(), IsOk());
}

TEST_P(SchedulerTest, ResidentSharedAndInlineArraysShareABatch) {
  const std::shared_ptr<const Array> resident = Keep(Scaling(account(), Ramp(5), 10));
  ASSERT_OK_AND_ASSIGN(const SharedMemory shared, SharedMemory::Create(device_, account(), 40));
  auto* samples = reinterpret_cast<double*>(shared.data.get());

  const auto tasks = RunTogether(4, [&](int i) {
    TestTaskPtr task = Scaling(account(), Ramp(5), 2);
    if (i == 1) task->inputs[0] = {.resident = resident};
    if (i == 2) task->outputs[0].place = Output::Place::kResident;
    if (i == 3) {
      std::ranges::copy(Ramp(5, 7), samples);
      task->inputs[0] = {.shared = shared.data};
      task->outputs[0] = {.place = Output::Place::kShared, .shared = shared.data};
    }
    return task;
  });
  EXPECT_EQ(tasks[0]->TakeResult(), Ramp(5, 2));
  EXPECT_EQ(tasks[1]->TakeResult(), Ramp(5, 20));
  EXPECT_EQ(Download(tasks[2]->outputs[0].resident), Ramp(5, 2));
  EXPECT_EQ(std::vector(samples, samples + 5), Ramp(5, 14));
  EXPECT_EQ(Download(resident), Ramp(5, 10));
}

TEST_P(SchedulerTest, BatchingCanBeTurnedOff) {
  Restart({.max_batch = 1});
  const TestTaskPtr first = Scaling(account(), Ramp(4), 1);
  const TestTaskPtr second = Scaling(account(), Ramp(4), 1);
  scheduler().Submit({first, second});
  ASSERT_THAT(first->Await(), IsOk());
  ASSERT_THAT(second->Await(), IsOk());
  EXPECT_EQ(device_.launches(), 2);
  EXPECT_EQ(device_.compilations(), 1);
}

TEST_P(SchedulerTest, ASlowCompilationStallsNoOtherTask) {
  device_.compile_gate().Hold(1);
  const TestTaskPtr slow = Start(Scaling(account(), Ramp(4), 1));
  device_.compile_gate().AwaitHeld();
  EXPECT_THAT(Start(Scaling(account(), Ramp(5), 1))->Await(), IsOk());

  slow->cancelled = true;
  EXPECT_EQ(slow->Await().code(), StatusCode::kCancelled);
}

TEST_P(SchedulerTest, AQueuedTaskHearsOfItsDeadlineWhileAllStreamsAreBusy) {
  OccupyStreams();
  const TestTaskPtr task = Scaling(account(), Ramp(4), 1);
  task->deadline = Clock::now();
  EXPECT_EQ(Start(task)->Await().code(), StatusCode::kDeadlineExceeded);
  EXPECT_EQ(device_.launches(), scheduler().streams());
}

TEST_P(SchedulerTest, ALengthyTaskStopsAtItsNextLaunchAndLetsBriefOnesThrough) {
  device_.launch_gate().Hold(1);
  const TestTaskPtr task = Start(Lengthy(account(), 8));
  device_.launch_gate().AwaitHeld();
  EXPECT_THAT(Start(Scaling(account(), Ramp(4), 1))->Await(), IsOk());

  task->cancelled = true;
  device_.launch_gate().Open();
  EXPECT_EQ(task->Await().code(), StatusCode::kCancelled);
  EXPECT_EQ(device_.launches(), 2);
  EXPECT_EQ(device_.allocated_bytes(), 0);
}

TEST_P(SchedulerTest, ALengthyTaskRunsAllOfItsSteps) {
  const TestTaskPtr task = Start(Lengthy(account(), 5));
  ASSERT_THAT(task->Await(), IsOk());
  EXPECT_TRUE(task->TakeResult() == std::vector<double>(kLengthyCount, 5));
}

TEST_P(SchedulerTest, RoundsMakeOneWholeResultWhereverItGoes) {
  const TestTaskPtr task = Start(InRounds(account(), 10, 4));
  ASSERT_THAT(task->Await(), IsOk());
  EXPECT_EQ(task->TakeResult(), Ramp(10));
  EXPECT_EQ(Download(Keep(InRounds(account(), 10, 4))), Ramp(10));
}

TEST_P(SchedulerTest, AStreamedTaskWaitsAfterEachRound) {
  const TestTaskPtr task = InRounds(account(), 5, 2);
  task->streamed = true;
  EXPECT_THAT(Start(task)->AwaitRound(), ElementsAre(0, 1));
  EXPECT_EQ(scheduler().stats().running_batches, 0);
  ASSERT_THAT(scheduler().Resume(task), IsOk());
  EXPECT_THAT(task->AwaitRound(), ElementsAre(2, 3));
  ASSERT_THAT(scheduler().Resume(task), IsOk());
  ASSERT_THAT(task->Await(), IsOk());
  EXPECT_THAT(task->TakeResult(), ElementsAre(4));
  EXPECT_THAT(task->progress, ElementsAre(1.0 / 3, 2.0 / 3, 1));
}

TEST_P(SchedulerTest, AnUnreadReplyHoldsItsMemoryUntilItIsDropped) {
  Restart({.memory_bytes = 10 * kMiB});
  const TestTaskPtr unread = Start(Scaling(account(), Ramp(1 << 19), 1));
  ASSERT_THAT(unread->Await(), IsOk());
  EXPECT_EQ(runtime_->usage().memory.used(), 4 * kMiB);

  const TestTaskPtr waiting = Start(Scaling(account(), Ramp(1 << 19), 2));
  EXPECT_THAT(Start(Scaling(account(), Ramp(4), 1))->Await(), IsOk());
  EXPECT_EQ(scheduler().stats().waiting, 1);
  unread->memory = {};
  EXPECT_THAT(waiting->Await(), IsOk());
}

TEST_P(SchedulerTest, ATinyRequestForAHugeResultIsRefusedBeforeItIsCompiled) {
  EXPECT_THAT(Start(InRounds(account(), int64_t{1} << 40, 4))->Await(),
              FailsWith(StatusCode::kResourceExhausted, "needs 8 TiB"));
  EXPECT_EQ(device_.compilations(), 0);
}

TEST_P(SchedulerTest, RunningOutOfDeviceMemoryFailsOneTask) {
  device_.FailAllocationsAbove(kMiB);
  EXPECT_EQ(Start(Lengthy(account(), 1))->Await().code(), StatusCode::kResourceExhausted);
  EXPECT_THAT(Start(Scaling(account(), Ramp(4), 1))->Await(), IsOk());
}

TEST_P(SchedulerTest, AFullQueueRefusesAtOnce) {
  Restart({.queued_bytes = kMiB});
  OccupyStreams();
  const TestTaskPtr fits = Start(Scaling(account(), Ramp(100'000), 1));
  EXPECT_THAT(Start(Scaling(account(), Ramp(100'000), 1))->Await(),
              FailsWith(StatusCode::kUnavailable, "--max-queued"));
  device_.launch_gate().Open();
  EXPECT_THAT(fits->Await(), IsOk());
}

TEST_P(SchedulerTest, AFatalErrorFailsEveryPendingTask) {
  std::vector<TestTaskPtr> tasks = OccupyStreams();
  tasks.push_back(Start(Scaling(account(), Ramp(4), 1)));
  device_.Break();
  device_.launch_gate().Open();
  for (const TestTaskPtr& task : tasks) EXPECT_EQ(task->Await().code(), StatusCode::kInternal);
  EXPECT_EQ(Start(Scaling(account(), Ramp(4), 1))->Await().code(), StatusCode::kInternal);
}

TEST_P(SchedulerTest, ManyThreadsGetTheirOwnResultsAndLeaveNothingBehind) {
  const auto call = [&](int caller) {
    for (int i = 0; i < 300; ++i) {
      const int64_t length = i % 50 == 0 ? 70'000 : 1 + (i + caller) % 3;
      const TestTaskPtr task = Start(Scaling(account(), Ramp(length, caller), i));
      task->cancelled = i % 7 == 0;
      if (!task->Await().ok() && i % 7 == 0) continue;
      ASSERT_TRUE(task->TakeResult() == Ramp(length, caller * i));
    }
  };
  std::vector<std::jthread> callers(8);
  for (int i = 0; i < 8; ++i) callers[i] = std::jthread(call, i);
  callers.clear();
  scheduler().Stop(absl::UnavailableError("over"));
  scheduler().Join();
  const Usage& usage = runtime_->usage();
  EXPECT_THAT((std::vector{usage.memory.used(), usage.queued_bytes.used(), usage.new_plans.used(),
                           device_.allocated_bytes()}),
              Each(0));
}

}  // namespace
}  // namespace phasor::runtime
