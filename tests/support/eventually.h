#ifndef PHASOR_TESTS_SUPPORT_EVENTUALLY_H_
#define PHASOR_TESTS_SUPPORT_EVENTUALLY_H_

#include <chrono>
#include <functional>
#include <thread>

namespace phasor::test {

// Whether `condition` comes true within ten seconds. For what another thread or process does in its
// own time.
inline bool Eventually(const std::function<bool()>& condition) {
  const auto end = std::chrono::steady_clock::now() + std::chrono::seconds(10);
  while (std::chrono::steady_clock::now() < end) {
    if (condition()) return true;
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
  return false;
}

}  // namespace phasor::test

#endif  // PHASOR_TESTS_SUPPORT_EVENTUALLY_H_
