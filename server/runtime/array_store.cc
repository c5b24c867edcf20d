#include "runtime/array_store.h"

#include <iterator>
#include <optional>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "base/status_macros.h"
#include "runtime/text.h"

namespace phasor::runtime {
namespace {

constexpr size_t kMaxClaimedRanges = 4096;

// Adds [start, end) to `ranges`, joined to any that it touches. False if it overlaps one.
bool AddRange(std::map<int64_t, int64_t>& ranges, int64_t start, int64_t end) {
  const auto next = ranges.lower_bound(start);
  if (next != ranges.end() && next->first < end) return false;
  if (next != ranges.begin()) {
    const auto [previous_start, previous_end] = *std::prev(next);
    if (previous_end > start) return false;
    if (previous_end == start) start = previous_start;
  }
  if (next != ranges.end() && next->first == end) {
    end = next->second;
    ranges.erase(next);
  }
  ranges[start] = end;
  return true;
}

}  // namespace

ArrayStore::ArrayStore(Seconds lease) : lease_(lease), worker_id_(RandomHex(6)) {}

absl::StatusOr<std::string> ArrayStore::Add(Account& owner, std::shared_ptr<const Array> array,
                                            int64_t unwritten, TimePoint now) {
  std::optional<Reservation> seat = owner.TryTake(&Usage::arrays);
  if (!seat) {
    return absl::ResourceExhaustedError(
        absl::StrFormat("no more resident arrays are allowed, and this credential has %d; release "
                        "some, or raise phasord's --max-arrays",
                        owner.usage().arrays.used()));
  }
  std::string handle = absl::StrCat(worker_id_, ".", RandomHex(16));
  const std::lock_guard lock(mutex_);
  entries_.emplace(handle, Entry{&owner, std::move(array), *std::move(seat), now, unwritten});
  return handle;
}

absl::StatusOr<ArrayStore::Entry*> ArrayStore::Lookup(const Account& owner,
                                                      const std::string& handle) {
  const auto found = entries_.find(handle);
  if (found != entries_.end() && found->second.owner == &owner) return &found->second;
  if (!handle.starts_with(worker_id_ + ".")) {
    return absl::NotFoundError(
        absl::StrFormat("it is from another worker, or from this one before it restarted (its "
                        "handles now begin with %s); "
                        "upload the array again",
                        worker_id_));
  }
  return absl::NotFoundError(
      absl::StrFormat("its array was released, expired after %g s without use, or belongs "
                      "to another credential; upload it again",
                      lease_.count()));
}

absl::StatusOr<ArrayStore::Found> ArrayStore::Find(const Account& owner, const std::string& handle,
                                                   TimePoint now) {
  const std::lock_guard lock(mutex_);
  PHASOR_ASSIGN_OR_RETURN(Entry * entry, Lookup(owner, handle));
  entry->last_used = now;
  return Found{entry->array, entry->unwritten};
}

absl::StatusOr<std::shared_ptr<const Array>> ArrayStore::FindSealed(const Account& owner,
                                                                    const std::string& handle,
                                                                    TimePoint now) {
  PHASOR_ASSIGN_OR_RETURN(Found found, Find(owner, handle, now));
  if (found.unwritten == 0) return std::move(found.array);
  return absl::FailedPreconditionError(
      absl::StrFormat("its array still lacks %d bytes; finish the upload first", found.unwritten));
}

absl::Status ArrayStore::Claim(const Account& owner, const std::string& handle, int64_t offset,
                               int64_t size) {
  const std::lock_guard lock(mutex_);
  PHASOR_ASSIGN_OR_RETURN(Entry * entry, Lookup(owner, handle));
  if (entry->claimed.size() >= kMaxClaimedRanges) {
    return absl::ResourceExhaustedError(absl::StrFormat(
        "the upload has %d separate ranges; send its chunks more in order", kMaxClaimedRanges));
  }
  if (entry->unwritten > 0 && AddRange(entry->claimed, offset, offset + size)) {
    return absl::OkStatus();
  }
  return absl::InvalidArgumentError(absl::StrFormat(
      "chunk.offset is %d, but some of the %d bytes from there are already written; give each "
      "chunk its own offset",
      offset, size));
}

absl::Status ArrayStore::Commit(const Account& owner, const std::string& handle, int64_t size) {
  const std::lock_guard lock(mutex_);
  PHASOR_ASSIGN_OR_RETURN(Entry * entry, Lookup(owner, handle));
  entry->unwritten -= size;
  return absl::OkStatus();
}

void ArrayStore::Remove(const Account& owner, const std::string& handle) {
  std::shared_ptr<const Array> removed;  // Freed after the lock.
  const std::lock_guard lock(mutex_);
  const auto found = entries_.find(handle);
  if (found == entries_.end() || found->second.owner != &owner) return;
  removed = std::move(found->second.array);
  entries_.erase(found);
}

int ArrayStore::Expire(TimePoint now) {
  std::vector<std::shared_ptr<const Array>> removed;  // Freed after the lock.
  const std::lock_guard lock(mutex_);
  for (auto place = entries_.begin(); place != entries_.end();) {
    const auto current = place++;
    Entry& entry = current->second;
    if (entry.array.use_count() > 1) entry.last_used = now;
    if (now - entry.last_used <= lease_) continue;
    removed.push_back(std::move(entry.array));
    entries_.erase(current);
  }
  return static_cast<int>(removed.size());
}

}  // namespace phasor::runtime
