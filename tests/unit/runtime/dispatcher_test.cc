// The scheduler's policy, replayed with no thread and no clock.
#include "runtime/dispatcher.h"

#include <chrono>
#include <vector>

#include "fake_device/fake_device.h"
#include "plan/fuse.h"
#include "runtime/task_ends.h"
#include "support/status_matchers.h"
#include "test_tasks.h"

namespace phasor::runtime {
namespace {

using absl::StatusCode;
using std::chrono::milliseconds;
using test::FailsWith;
using test::IsOk;
using testing::ElementsAre;
using testing::IsEmpty;
using testing::SizeIs;

class DispatcherTest : public testing::Test {
 protected:
  static constexpr TimePoint kStart = {};
  static constexpr int kStreams = 3;
  static constexpr int kMaxBatch = 4;

  // Admits a task, and compiles nothing.
  TaskPtr Offer(TaskPtr task) {
    task->listener = nullptr;
    EXPECT_THAT(Register(*task, kStart), IsOk());
    dispatcher_.Admit(task, failed_);
    return task;
  }

  // Admits a task, with its recipe ready for the given batch sizes.
  TaskPtr Admit(TaskPtr task, const std::vector<int>& sizes = {2, 4}) {
    Offer(task);
    if (task->recipe != nullptr || !task->status.ok()) return task;
    EXPECT_EQ(dispatcher_.plans().TakeOrder()->example, task);
    auto plan = std::make_shared<plan::Plan>(plan::Fuse(task->graph, {}));
    auto recipe = std::make_shared<Recipe>(task->graph, plan, device_.Compile(plan, 1).value(),
                                           device_.properties(), kMaxBatch);
    for (const int size : sizes) {
      if (recipe->TakeWish(size) == size) recipe->Add(device_.Compile(plan, size).value());
    }
    dispatcher_.Deliver(task->key, recipe, failed_);
    return task;
  }

  TaskPtr Small(int length, Account* account = nullptr) {
    return Scaling(account != nullptr ? *account : first_, Ramp(length), 2);
  }

  // The next batch, which ends at once.
  Tasks Next(TimePoint now = kStart) {
    const Dispatcher::Work work = dispatcher_.Take(now, failed_);
    if (!work.empty()) dispatcher_.Release(work);
    return work.batch.tasks;
  }

  test::FakeDevice device_;
  Budget budget_{Limits{.memory_bytes = 100 * kMiB, .new_plans = 3}.WithDefaults(kGiB)};
  Account first_{budget_};
  Account second_{budget_};
  Dispatcher dispatcher_{kStreams, PlanCache(/*capacity=*/4, /*table_bytes=*/4 * kMiB)};
  Tasks failed_;
};

TEST_F(DispatcherTest, ALoneTaskGoesAtOnce) {
  const TaskPtr task = Admit(Small(8));
  const Dispatcher::Work work = dispatcher_.TakeIfIdle(kStart, failed_);
  EXPECT_THAT(work.batch.tasks, ElementsAre(task));
  EXPECT_EQ(work.batch.executable->tasks(), 1);
}

TEST_F(DispatcherTest, MixedShapesAreBatchedAndTheOldestGoesFirst) {
  Tasks tasks;
  for (const int length : {8, 9, 8, 10, 9, 8}) tasks.push_back(Admit(Small(length)));
  EXPECT_THAT(Next(), ElementsAre(tasks[0], tasks[2], tasks[5]));
  EXPECT_THAT(Next(), ElementsAre(tasks[1], tasks[4]));
  EXPECT_THAT(Next(), ElementsAre(tasks[3]));
  EXPECT_FALSE(dispatcher_.has_work());
}

TEST_F(DispatcherTest, NoBatchExceedsTheLimit) {
  for (int i = 0; i < kMaxBatch + 1; ++i) Admit(Small(8));
  EXPECT_THAT(Next(), SizeIs(kMaxBatch));
  EXPECT_THAT(Next(), SizeIs(1));
}

TEST_F(DispatcherTest, TasksDoNotWaitForALargerBatchToBeCompiled) {
  for (int i = 0; i < 3; ++i) Admit(Small(8), /*sizes=*/{});
  EXPECT_THAT(Next(), SizeIs(1));
  EXPECT_EQ(dispatcher_.plans().TakeOrder()->seats, 4);
  EXPECT_FALSE(dispatcher_.plans().has_orders());
}

TEST_F(DispatcherTest, ExpiredAndCancelledTasksTakeNoSeat) {
  Tasks tasks;
  for (int i = 0; i < 4; ++i) tasks.push_back(Admit(Small(8)));
  tasks[0]->deadline = kStart + milliseconds(5);
  tasks[2]->cancelled = true;

  EXPECT_THAT(Next(kStart + milliseconds(5)), ElementsAre(tasks[1], tasks[3]));
  EXPECT_THAT(failed_, ElementsAre(tasks[0], tasks[2]));
  EXPECT_EQ(tasks[0]->status.code(), StatusCode::kDeadlineExceeded);
  EXPECT_EQ(tasks[2]->status.code(), StatusCode::kCancelled);
}

TEST_F(DispatcherTest, CredentialsTakeTurns) {
  for (int i = 0; i < 5 * kMaxBatch; ++i) Admit(Small(8));
  const TaskPtr latecomer = Admit(Small(9, &second_));
  EXPECT_THAT(Next(), SizeIs(kMaxBatch));
  EXPECT_THAT(Next(), ElementsAre(latecomer));
}

TEST_F(DispatcherTest, LengthyTasksLeaveAStreamForBriefOnes) {
  for (int i = 0; i < kStreams; ++i) Admit(Lengthy(first_, 2));
  for (int i = 0; i < kStreams - 1; ++i) EXPECT_TRUE(dispatcher_.Take(kStart, failed_).lengthy);
  EXPECT_FALSE(dispatcher_.has_work());
  const TaskPtr brief = Admit(Small(8));
  EXPECT_THAT(Next(), ElementsAre(brief));
  EXPECT_THAT(Next(), IsEmpty());
}

TEST_F(DispatcherTest, BriefTasksCannotStarveALengthyOne) {
  Admit(Small(8));
  const TaskPtr lengthy = Admit(Lengthy(first_, 2));
  EXPECT_THAT(Next(), ElementsAre(lengthy));
}

TEST_F(DispatcherTest, OnlyTheTaskThatLacksMemoryWaits) {
  std::optional<Grant> others = second_.TryReserve({.running = 99 * kMiB});
  const TaskPtr large = Admit(Small(1 << 17));
  const TaskPtr medium = Admit(Small(40'000));
  EXPECT_THAT(Next(), ElementsAre(medium));
  EXPECT_THAT(Next(), IsEmpty());
  others.reset();
  EXPECT_THAT(Next(), ElementsAre(large));
  EXPECT_THAT(failed_, IsEmpty());
}

TEST_F(DispatcherTest, ATaskLongPassedOverForMemoryHoldsBackAllButSmallOnes) {
  const std::optional<Grant> others = second_.TryReserve({.running = 99 * kMiB});
  Admit(Small(1 << 17));
  const TaskPtr medium = Admit(Small(40'000));
  const TaskPtr small = Admit(Small(8));
  EXPECT_THAT(Next(kStart + milliseconds(1500)), ElementsAre(small));
  EXPECT_THAT(Next(kStart + milliseconds(1500)), IsEmpty());
  EXPECT_THAT(Next(kStart + milliseconds(2500)), ElementsAre(medium));
}

TEST_F(DispatcherTest, AWaitingTaskIsRefusedOnceResidentArraysAreInItsWay) {
  const TaskPtr task = Admit(Small(1 << 21));
  ASSERT_OK_AND_ASSIGN(const Reservation arrays, second_.ReserveResident(70 * kMiB));
  EXPECT_THAT(Next(), IsEmpty());
  EXPECT_THAT(task->status, FailsWith(StatusCode::kResourceExhausted, "resident arrays hold"));
}

TEST_F(DispatcherTest, NewPlansAreLimitedButKnownOnesAreNot) {
  Admit(Small(8));
  for (const int length : {1, 2, 3, 3}) Offer(Small(length));
  EXPECT_THAT(Offer(Small(4))->status, FailsWith(StatusCode::kUnavailable, "--max-new-plans"));
  EXPECT_THAT(Offer(Small(8))->status, IsOk());
}

TEST_F(DispatcherTest, APlanThatNobodyWaitsForIsNotCompiled) {
  const TaskPtr task = Offer(Small(8));
  task->cancelled = true;
  dispatcher_.Sweep([](const Task& waiting) { return CheckWanted(waiting, kStart); }, failed_);
  EXPECT_THAT(failed_, ElementsAre(task));
  EXPECT_FALSE(dispatcher_.plans().has_orders());
  EXPECT_EQ(first_.usage().new_plans.used(), 0);
}

TEST_F(DispatcherTest, EverNewSizesLeaveOnlyTheLatestPlans) {
  std::vector<std::weak_ptr<Recipe>> recipes;
  for (int length = 1; length <= 20; ++length) {
    recipes.push_back(Admit(Small(length), {})->recipe);
    Next();
  }
  EXPECT_EQ(std::ranges::count_if(recipes, [](const auto& kept) { return !kept.expired(); }), 4);
}

TEST_F(DispatcherTest, PlansWithLargeTablesAreKeptOnlyAsFarAsThoseFit) {
  const auto run_fft = [&](int64_t prime) -> std::weak_ptr<Recipe> {
    const TestTaskPtr task = Transforming(first_, prime);
    std::weak_ptr<Recipe> recipe = Admit(task, {})->recipe;
    Next();
    return recipe;
  };
  const auto first = run_fft(40009);  // Too long to batch, with tables of 3 MiB.
  EXPECT_FALSE(first.expired());
  const auto second = run_fft(40013);
  EXPECT_TRUE(first.expired());

  EXPECT_TRUE(run_fft(80021).expired());
  EXPECT_FALSE(second.expired());
}

}  // namespace
}  // namespace phasor::runtime
