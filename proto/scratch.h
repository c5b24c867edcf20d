#ifndef PHASOR_PROTO_SCRATCH_H_
#define PHASOR_PROTO_SCRATCH_H_

#include <array>
#include <cstddef>

#include "google/protobuf/arena.h"

namespace phasor::wire {

// A message whose parts lie inside this object, as far as they fit, and so cost no allocation.
template <typename Message, size_t kBytes = 32 << 10>
class Scratch {
 public:
  Scratch() {}  // NOLINT(modernize-use-equals-default): that would let `Scratch()` clear the block.

  Message& operator*() const { return *message_; }
  Message* operator->() const { return message_; }

 private:
  alignas(std::max_align_t) std::array<char, kBytes> block_;
  google::protobuf::Arena arena_{block_.data(), block_.size()};
  Message* message_ = Message::default_instance().New(&arena_);
};

}  // namespace phasor::wire

#endif  // PHASOR_PROTO_SCRATCH_H_
