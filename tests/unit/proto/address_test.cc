#include "proto/address.h"

#include "gtest/gtest.h"

namespace phasor::wire {
namespace {

TEST(AddressTest, KnowsLoopback) {
  for (const char* address : {"127.0.0.1:1", "127.9.9.9:0", "[::1]:5", "localhost:80", "unix:/a"}) {
    EXPECT_TRUE(IsLoopback(address)) << address;
  }
}

TEST(AddressTest, IsNotFooledByLookalikes) {
  for (const char* address : {"0.0.0.0:1", "[::]:1", ":1", "", "127.0.0.1.example.com:1",
                              "localhost.example.com:1", "192.0.2.1:1,127.0.0.1:1"}) {
    EXPECT_FALSE(IsLoopback(address)) << address;
  }
}

TEST(AddressTest, SplitsHostFromPort) {
  const HostPort parts = SplitHostPort("[::1]:65535").value_or(HostPort{});
  EXPECT_EQ(parts.host, "::1");
  EXPECT_EQ(parts.port, 65535);
  for (const char* address : {"host", "host:", "host:65536", "host:-1", "host:1x", "::1"}) {
    EXPECT_FALSE(SplitHostPort(address)) << address;
  }
}

}  // namespace
}  // namespace phasor::wire
