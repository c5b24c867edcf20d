#ifndef PHASOR_CLIENT_SRC_REGION_H_
#define PHASOR_CLIENT_SRC_REGION_H_

#include <atomic>
#include <cstdint>
#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "client/src/watch.h"
#include "phasor/v1/array.pb.h"

namespace phasor::sdk {

class Route;

// Memory that a worker made and shares with this process. It serves one array and is never
// recycled, so a worker that is still writing after the array is dropped harms nothing.
class Region {
 public:
  // Blocks. FAILED_PRECONDITION if the worker is on another host.
  static absl::StatusOr<std::shared_ptr<Region>> Create(std::shared_ptr<Route> route, int64_t size,
                                                        Watch& watch);

  Region() = default;
  Region(const Region&) = delete;
  Region& operator=(const Region&) = delete;
  ~Region();

  const std::shared_ptr<Route>& route() const { return route_; }
  void* data() const { return data_; }

  // Names the first `size` bytes.
  void Describe(int64_t size, v1::SharedRange& range) const;

  // Records that the worker may be writing here for a call whose end nobody will hear of.
  void Retire() { retired_ = true; }
  absl::Status CheckUsable() const;

 private:
  absl::Status Connect(const std::string& socket_name);
  absl::Status Map(int memory);

  std::shared_ptr<Route> route_;
  std::string name_;
  int socket_ = -1;  // The worker keeps the region while this is open.
  void* data_ = nullptr;
  int64_t size_ = 0;
  std::atomic<bool> retired_ = false;
};

}  // namespace phasor::sdk

#endif  // PHASOR_CLIENT_SRC_REGION_H_
