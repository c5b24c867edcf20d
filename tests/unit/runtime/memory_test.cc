// The budget, and the store of resident arrays.
#include <algorithm>
#include <chrono>
#include <random>
#include <vector>

#include "fake_device/fake_device.h"
#include "runtime/array_store.h"
#include "runtime/budget.h"
#include "runtime/pinned_pool.h"
#include "runtime/shared_memory.h"
#include "support/status_matchers.h"

namespace phasor::runtime {
namespace {

using absl::StatusCode;
using std::chrono::seconds;
using test::FailsWith;
using test::IsOk;

TEST(LimitsTest, DefaultsFollowTheDevice) {
  const Limits limits = Limits{.several_credentials = true}.WithDefaults(1000 * kMiB);
  EXPECT_EQ(limits.memory_bytes, 800 * kMiB);
  EXPECT_EQ(limits.resident_bytes, 600 * kMiB);
  EXPECT_EQ(limits.quota_bytes, 400 * kMiB);
  EXPECT_EQ(Limits().WithDefaults(1000 * kMiB).quota_bytes, 800 * kMiB);
}

class BudgetTest : public testing::Test {
 protected:
  test::FakeDevice device_;
  Budget budget_{Limits{.memory_bytes = 100 * kMiB,
                        .quota_bytes = 80 * kMiB,
                        .pinned_bytes = 8 * kMiB,
                        .arrays = 8,
                        .several_credentials = true}
                     .WithDefaults(kGiB)};
  Account first_{budget_};
  Account second_{budget_};
};

TEST_F(BudgetTest, WhatCanNeverFitIsRefusedNamingTheFlag) {
  EXPECT_THAT(first_.CheckFits({.running = 101 * kMiB}),
              FailsWith(StatusCode::kResourceExhausted, "--memory-budget"));
  EXPECT_THAT(first_.CheckFits({.running = 81 * kMiB}),
              FailsWith(StatusCode::kResourceExhausted, "--quota"));
}

TEST_F(BudgetTest, ACallWaitsForRunningCallsButNotForResidentArrays) {
  std::optional<Grant> running = first_.TryReserve({.running = 50 * kMiB});
  EXPECT_FALSE(second_.TryReserve({.running = 60 * kMiB}));
  EXPECT_THAT(second_.CheckFits({.running = 60 * kMiB}), IsOk());
  EXPECT_THAT(second_.ReserveResident(60 * kMiB), FailsWith(StatusCode::kUnavailable, "again"));

  running.reset();
  ASSERT_OK_AND_ASSIGN(const Reservation resident, first_.ReserveResident(50 * kMiB));
  EXPECT_THAT(second_.CheckFits({.running = 60 * kMiB}),
              FailsWith(StatusCode::kResourceExhausted, "resident arrays hold 50 MiB"));
}

TEST_F(BudgetTest, ResidentArraysLeaveRoomForEveryonesCalls) {
  ASSERT_OK_AND_ASSIGN(const Reservation most, first_.ReserveResident(60 * kMiB));
  EXPECT_THAT(first_.ReserveResident(1), FailsWith(StatusCode::kResourceExhausted, "quota"));
  ASSERT_OK_AND_ASSIGN(const Reservation rest, second_.ReserveResident(15 * kMiB));
  EXPECT_THAT(second_.ReserveResident(1), FailsWith(StatusCode::kResourceExhausted, "budget"));
  EXPECT_TRUE(first_.TryReserve({.running = 20 * kMiB}));
}

TEST_F(BudgetTest, AFailedAttemptHoldsNothingAndASplitGivesBackItsPart) {
  std::optional<Grant> grant = first_.TryReserve({.running = 70 * kMiB});
  EXPECT_FALSE(second_.TryReserve({.running = 20 * kMiB, .resident = 20 * kMiB}));
  EXPECT_EQ(second_.usage().memory.used(), 0);
  const Reservation part = grant->running.Split(kMiB);
  grant.reset();
  EXPECT_EQ(budget_.usage().memory.used(), kMiB);
}

TEST_F(BudgetTest, OneCredentialGetsHalfOfEachOtherLimit) {
  const std::optional<Reservation> half = first_.TryTake(&Usage::arrays, 4);
  EXPECT_TRUE(half);
  EXPECT_FALSE(first_.TryTake(&Usage::arrays));
  EXPECT_TRUE(second_.TryTake(&Usage::arrays, 4));
}

TEST_F(BudgetTest, SharedMemoryIsSealedAndCountsUntilItsLastUse) {
  ASSERT_OK_AND_ASSIGN(SharedMemory memory, SharedMemory::Create(device_, first_, 2 * kMiB));
  EXPECT_NE(ftruncate(memory.file.get(), 0), 0);
  EXPECT_NE(ftruncate(memory.file.get(), 4 * kMiB), 0);
  EXPECT_THAT(SharedMemory::Create(device_, first_, 2 * kMiB),
              FailsWith(StatusCode::kResourceExhausted, "--pinned-memory"));

  std::shared_ptr<std::byte> in_use = memory.data;
  memory = {};
  EXPECT_EQ(first_.usage().resident.used(), 2 * kMiB);
  EXPECT_EQ(device_.registered_bytes(), 2 * kMiB);
  in_use = nullptr;
  EXPECT_EQ(first_.usage().resident.used(), 0);
  EXPECT_EQ(device_.registered_bytes(), 0);
}

TEST_F(BudgetTest, AFullPinnedPoolGivesOrdinaryMemory) {
  PinnedPool pool(device_, 8 * kMiB);
  std::vector<Piece> pieces(12);
  std::ranges::generate(pieces, [&] { return pool.Take(kMiB); });
  EXPECT_NE(pieces.back().data, nullptr);
  EXPECT_EQ(pool.bytes(), 8 * kMiB);
}

class ArrayStoreTest : public BudgetTest {
 protected:
  static constexpr int64_t kBytes = 800;
  static constexpr TimePoint kStart = {};

  absl::StatusOr<std::string> Add(int64_t unwritten = 0) {
    auto array = Array::Create(device_, {.shape = {100}}, first_.ReserveResident(kBytes).value());
    return store_.Add(first_, array.value(), unwritten, kStart);
  }

  ArrayStore store_{seconds(60)};
};

TEST_F(ArrayStoreTest, AnotherCredentialCanNeitherReadNorFreeAnArray) {
  ASSERT_OK_AND_ASSIGN(const std::string handle, Add());
  EXPECT_THAT(store_.Find(second_, handle, kStart), FailsWith(StatusCode::kNotFound, "credential"));
  store_.Remove(second_, handle);
  EXPECT_THAT(store_.FindSealed(first_, handle, kStart), IsOk());
  EXPECT_THAT(handle, testing::MatchesRegex(store_.worker_id() + "\\.[0-9a-f]{32}"));
}

TEST_F(ArrayStoreTest, AHandleOfAnotherWorkerSaysSo) {
  ASSERT_OK_AND_ASSIGN(const std::string handle, Add());
  EXPECT_THAT(ArrayStore(seconds(60)).Find(first_, handle, kStart),
              FailsWith(StatusCode::kNotFound, "another worker"));
}

TEST_F(ArrayStoreTest, AnArrayInUseOutlivesItsHandle) {
  ASSERT_OK_AND_ASSIGN(const std::string handle, Add());
  ASSERT_OK_AND_ASSIGN(auto in_use, store_.FindSealed(first_, handle, kStart));
  store_.Remove(first_, handle);
  EXPECT_EQ(device_.allocated_bytes(), kBytes);
  in_use = nullptr;
  EXPECT_EQ(device_.allocated_bytes(), 0);
  EXPECT_EQ(budget_.usage().memory.used(), 0);
}

TEST_F(ArrayStoreTest, OnlyUnusedArraysExpire) {
  ASSERT_OK_AND_ASSIGN(const std::string forgotten, Add());
  ASSERT_OK_AND_ASSIGN(const std::string renewed, Add());
  ASSERT_OK_AND_ASSIGN(const auto in_use, store_.Find(first_, Add().value(), kStart));
  ASSERT_THAT(store_.Find(first_, renewed, kStart + seconds(30)), IsOk());

  EXPECT_EQ(store_.Expire(kStart + seconds(60)), 0);
  EXPECT_EQ(store_.Expire(kStart + seconds(61)), 1);
  EXPECT_THAT(store_.Find(first_, forgotten, kStart), FailsWith(StatusCode::kNotFound, "expired"));
  EXPECT_EQ(store_.Expire(kStart + seconds(1000)), 1);
}

TEST_F(ArrayStoreTest, TheNumberOfArraysIsLimited) {
  for (int i = 0; i < 4; ++i) ASSERT_THAT(Add(), IsOk());
  EXPECT_THAT(Add(), FailsWith(StatusCode::kResourceExhausted, "--max-arrays"));
}

TEST_F(ArrayStoreTest, AnArrayIsSealedOnceEachByteIsWrittenExactlyOnce) {
  ASSERT_OK_AND_ASSIGN(const std::string handle, Add(kBytes));
  std::mt19937 random(1);
  std::vector<bool> written(kBytes);
  while (std::find(written.begin(), written.end(), false) != written.end()) {
    ASSERT_THAT(store_.FindSealed(first_, handle, kStart),
                FailsWith(StatusCode::kFailedPrecondition, "still lacks"));
    const int64_t offset = random() % kBytes;
    const int64_t size = std::min<int64_t>(1 + random() % 8, kBytes - offset);
    const auto first = written.begin() + offset;
    const bool is_free = std::find(first, first + size, true) == first + size;
    ASSERT_EQ(store_.Claim(first_, handle, offset, size).ok(), is_free) << offset << "+" << size;
    if (!is_free) continue;
    std::fill_n(first, size, true);
    ASSERT_THAT(store_.Commit(first_, handle, size), IsOk());
  }
  EXPECT_THAT(store_.FindSealed(first_, handle, kStart), IsOk());
}

TEST_F(ArrayStoreTest, ASealedArrayCannotBeWritten) {
  ASSERT_OK_AND_ASSIGN(const std::string handle, Add());
  EXPECT_THAT(store_.Claim(first_, handle, 0, 8),
              FailsWith(StatusCode::kInvalidArgument, "already written"));
}

}  // namespace
}  // namespace phasor::runtime
