#ifndef PHASOR_PLAN_KEY_WRITER_H_
#define PHASOR_PLAN_KEY_WRITER_H_

#include <bit>
#include <cstdint>
#include <string>
#include <utility>

#include "absl/container/inlined_vector.h"
#include "plan/node.h"

namespace phasor::plan {

// Packs integers, enumerators, scalars and lists of them into a string for use as a map's key.
// Different sequences of the same types give different strings.
class KeyWriter {
 public:
  template <typename... Fields>
  KeyWriter& Write(const Fields&... fields) {
    (WriteField(fields), ...);
    return *this;
  }

  std::string Finish() && { return std::move(key_); }

 private:
  template <typename Integer>
  void WriteField(Integer field) {
    auto bits = static_cast<uint64_t>(field);
    for (; bits >= 0x80; bits >>= 7) key_.push_back(static_cast<char>(bits | 0x80));
    key_.push_back(static_cast<char>(bits));
  }

  void WriteField(const Scalar& scalar) {
    Write(scalar.integer, std::bit_cast<uint64_t>(scalar.number.real()),
          std::bit_cast<uint64_t>(scalar.number.imag()));
  }

  template <typename T, size_t kInlined>
  void WriteField(const absl::InlinedVector<T, kInlined>& list) {
    WriteField(list.size());
    for (const T& field : list) WriteField(field);
  }

  std::string key_;
};

template <typename... Fields>
std::string MakeKey(const Fields&... fields) {
  return std::move(KeyWriter().Write(fields...)).Finish();
}

}  // namespace phasor::plan

#endif  // PHASOR_PLAN_KEY_WRITER_H_
