#ifndef PHASOR_RPC_REGIONS_H_
#define PHASOR_RPC_REGIONS_H_

#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <string>

#include "absl/container/flat_hash_map.h"
#include "absl/status/statusor.h"
#include "phasor/v1/compute.pb.h"
#include "rpc/region_socket.h"
#include "runtime/shared_memory.h"

namespace phasor::rpc {

// The memory that callers on this host share with the worker. A region belongs to the account that
// made it, and lasts until the connection that fetched it closes and no call uses it. Thread-safe.
class Regions {
 public:
  static absl::StatusOr<std::unique_ptr<Regions>> Open(device::Device& device);

  // Slow, since it pins the memory.
  absl::StatusOr<v1::Region> Create(runtime::Account& owner, int64_t size, runtime::TimePoint now);

  // The start of `range`, which keeps its region alive. NOT_FOUND if the region is not the owner's,
  // and INVALID_ARGUMENT if the range is not inside it. Errors begin with a field of the range.
  absl::StatusOr<std::shared_ptr<std::byte>> Find(const runtime::Account& owner,
                                                  const v1::SharedRange& range);

  // Removes the regions that nobody has come for.
  void Expire(runtime::TimePoint now);

 private:
  struct Entry {
    const runtime::Account* owner;
    runtime::SharedMemory memory;
  };

  struct Offer {
    std::string region;
    runtime::TimePoint made;
  };

  explicit Regions(device::Device& device) : device_(device) {}

  std::optional<RegionSocket::Loan> Redeem(const std::string& ticket);
  void Remove(const std::string& name);

  device::Device& device_;
  std::mutex mutex_;
  absl::flat_hash_map<std::string, Entry> regions_;  // By name.
  absl::flat_hash_map<std::string, Offer> offers_;   // By ticket.
  std::unique_ptr<RegionSocket> socket_;             // Last, since it calls back until it is gone.
};

}  // namespace phasor::rpc

#endif  // PHASOR_RPC_REGIONS_H_
