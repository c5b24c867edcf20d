#include "cuda/shared_cache.h"

#include "gtest/gtest.h"

namespace phasor::cuda {
namespace {

TEST(SharedCacheTest, AValueHeavierThanTheCacheIsNotKeptAndPushesNothingOut) {
  SharedCache<int> cache(4);
  const auto get = [&](const std::string& key, int64_t weight) -> std::weak_ptr<const int> {
    const auto make = []() -> SharedCache<int>::Result { return std::make_shared<const int>(0); };
    return cache.Get(key, make, weight).value();
  };
  const auto light = get("light", 3);
  EXPECT_TRUE(get("too heavy", 5).expired());
  EXPECT_FALSE(light.expired());

  EXPECT_FALSE(get("heavy", 2).expired());
  EXPECT_TRUE(light.expired());
}

}  // namespace
}  // namespace phasor::cuda
