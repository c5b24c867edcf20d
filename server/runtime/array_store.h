#ifndef PHASOR_RUNTIME_ARRAY_STORE_H_
#define PHASOR_RUNTIME_ARRAY_STORE_H_

#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <string>

#include "absl/container/flat_hash_map.h"
#include "absl/status/statusor.h"
#include "runtime/array.h"
#include "runtime/budget.h"
#include "runtime/limits.h"

namespace phasor::runtime {

// Resident arrays under unguessable handles. Each belongs to one account, and to any other it does
// not exist: NOT_FOUND. Removing an array frees it once nothing else holds it. Errors speak of the
// handle without naming it. Thread-safe; reads no clock.
class ArrayStore {
 public:
  explicit ArrayStore(Seconds lease);

  // Random. Every handle begins with it and a dot.
  const std::string& worker_id() const { return worker_id_; }

  // Returns the handle of `array`, of which `unwritten` bytes (all or none) are yet to be filled.
  absl::StatusOr<std::string> Add(Account& owner, std::shared_ptr<const Array> array,
                                  int64_t unwritten, TimePoint now);

  struct Found {
    std::shared_ptr<const Array> array;
    int64_t unwritten;
  };

  // Starts the array's lease anew.
  absl::StatusOr<Found> Find(const Account& owner, const std::string& handle, TimePoint now);

  // The same, but FAILED_PRECONDITION until every byte has been written.
  absl::StatusOr<std::shared_ptr<const Array>> FindSealed(const Account& owner,
                                                          const std::string& handle, TimePoint now);

  // Gives the caller the sole right to write a range, which must be inside the array and not
  // empty. INVALID_ARGUMENT if any of it has been claimed before.
  absl::Status Claim(const Account& owner, const std::string& handle, int64_t offset, int64_t size);

  // Notes that `size` claimed bytes are now in place.
  absl::Status Commit(const Account& owner, const std::string& handle, int64_t size);

  // Ignores a handle that is not the owner's.
  void Remove(const Account& owner, const std::string& handle);

  // Removes the arrays whose leases have run out, and returns how many. An array that something
  // else holds is in use, and gets a new lease.
  int Expire(TimePoint now);

 private:
  struct Entry {
    const Account* owner;
    std::shared_ptr<const Array> array;
    Reservation seat;
    TimePoint last_used;
    int64_t unwritten;
    std::map<int64_t, int64_t> claimed;  // The end of each range by its start; none touch.
  };

  absl::StatusOr<Entry*> Lookup(const Account& owner, const std::string& handle);

  const Seconds lease_;
  const std::string worker_id_;
  std::mutex mutex_;
  absl::flat_hash_map<std::string, Entry> entries_;
};

}  // namespace phasor::runtime

#endif  // PHASOR_RUNTIME_ARRAY_STORE_H_
