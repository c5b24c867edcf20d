#ifndef PHASOR_CLIENT_SRC_LEASES_H_
#define PHASOR_CLIENT_SRC_LEASES_H_

#include <atomic>
#include <condition_variable>
#include <cstdint>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "absl/time/time.h"

namespace phasor::sdk {

class Route;

// Keeps one worker's resident arrays alive, and frees them, from a thread that starts with the
// first of them. Thread-safe.
class Leases {
 public:
  explicit Leases(Route& route) : route_(route) {}

  // Sends the releases that are still owed.
  ~Leases();

  // These two do not block.
  void Hold(const std::string& handle);
  void Release(const std::string& handle, int64_t bytes);

  bool empty();

  // Waits, briefly, until the worker has heard of all but `bytes` of what was released. Otherwise
  // a call could be refused for memory that its caller has already given up.
  void Settle(int64_t bytes);

 private:
  void Serve();
  // Returns when to renew next.
  absl::Time Renew(const std::vector<std::string>& handles);

  Route& route_;
  std::mutex mutex_;
  std::condition_variable changed_;
  absl::flat_hash_set<std::string> held_;
  std::vector<std::string> released_;
  std::atomic<int64_t> owed_bytes_ = 0;  // Written under the mutex.
  bool closing_ = false;
  std::thread thread_;
};

}  // namespace phasor::sdk

#endif  // PHASOR_CLIENT_SRC_LEASES_H_
