#ifndef PHASOR_DEVICE_LRU_CACHE_H_
#define PHASOR_DEVICE_LRU_CACHE_H_

#include <cstdint>
#include <list>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

namespace phasor::device {

// Keeps the most recently used values, up to a total weight. Not thread-safe.
template <typename Value>
class LruCache {
 public:
  explicit LruCache(int64_t capacity) : capacity_(capacity) {}

  // The value under `key`, now the most recent, or null. Valid until the next Insert.
  Value* Find(std::string_view key) {
    const auto found = index_.find(key);
    if (found == index_.end()) return nullptr;
    entries_.splice(entries_.begin(), entries_, found->second);
    return &found->second->value;
  }

  // Adds or replaces a value, which stays even if it alone is over capacity. Returns the values
  // that made way, so that the caller can destroy them outside its lock.
  std::vector<Value> Insert(std::string key, Value value, int64_t weight = 1) {
    std::vector<Value> evicted;
    if (const auto old = index_.find(key); old != index_.end()) Evict(old->second, evicted);
    entries_.push_front({std::move(key), std::move(value), weight});
    index_.emplace(entries_.front().key, entries_.begin());
    weight_ += weight;
    while (weight_ > capacity_ && entries_.size() > 1) Evict(std::prev(entries_.end()), evicted);
    return evicted;
  }

  size_t size() const { return entries_.size(); }

 private:
  struct Entry {
    std::string key;
    Value value;
    int64_t weight;
  };
  using Position = typename std::list<Entry>::iterator;

  void Evict(Position entry, std::vector<Value>& evicted) {
    weight_ -= entry->weight;
    evicted.push_back(std::move(entry->value));
    index_.erase(entry->key);
    entries_.erase(entry);
  }

  int64_t capacity_;
  int64_t weight_ = 0;
  std::list<Entry> entries_;  // Most recent first.
  std::unordered_map<std::string_view, Position> index_;
};

}  // namespace phasor::device

#endif  // PHASOR_DEVICE_LRU_CACHE_H_
