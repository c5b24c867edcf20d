#include "proto/sizes.h"

#include <limits>

#include "gtest/gtest.h"
#include "support/status_matchers.h"

namespace phasor::wire {
namespace {

TEST(SizesTest, CountsTheBytesOfArraysScalarsAndEmptyArrays) {
  EXPECT_EQ(ByteSize(v1::COMPLEX128, {3, 5}).value(), 240);
  EXPECT_EQ(ByteSize(v1::INT32, {}).value(), 4);
  EXPECT_EQ(ByteSize(v1::BOOL, {7, 0, 2}).value(), 0);
}

TEST(SizesTest, RefusesWhatHasNoSize) {
  constexpr auto kInvalid = absl::StatusCode::kInvalidArgument;
  EXPECT_THAT(ByteSize(v1::DTYPE_UNSPECIFIED, {1}), test::FailsWith(kInvalid, "dtype is 0"));
  EXPECT_THAT(ByteSize(static_cast<v1::DType>(99), {1}), test::FailsWith(kInvalid, "dtype is 99"));
  EXPECT_THAT(ByteSize(v1::UINT8, {2, -1}), test::FailsWith(kInvalid, "shape[1] is -1"));
  EXPECT_THAT(ByteSize(v1::UINT8, {0, 1L << 32, 1L << 32}), test::FailsWith(kInvalid, "too large"));
}

TEST(SizesTest, RangeCheckDoesNotOverflow) {
  EXPECT_TRUE(RangeFits(4, 6, 10));
  EXPECT_FALSE(RangeFits(4, 7, 10));
  EXPECT_FALSE(RangeFits(-1, 1, 10));
  EXPECT_FALSE(RangeFits(1, std::numeric_limits<int64_t>::max(), 10));
}

}  // namespace
}  // namespace phasor::wire
