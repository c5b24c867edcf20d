// Both directions rewrite one wire message into another that differs only in its `data` fields,
// and leave all other parsing and printing to the generated code.
#include "proto/codec.h"

#include <algorithm>
#include <limits>

namespace phasor::wire {
namespace {

enum WireType : uint8_t { kVarint, kFixed64, kDelimited, kStartGroup, kEndGroup, kFixed32 };

constexpr uint32_t DelimitedTag(int field) { return field << 3 | kDelimited; }

static_assert(int{v1::Array::kDataFieldNumber} == int{v1::Chunk::kDataFieldNumber});
constexpr uint32_t kDataTag = DelimitedTag(v1::Array::kDataFieldNumber);

// Protobuf allows a varint to be padded, so a length can be filled in after what it measures.
constexpr int kLengthBytes = 5;
constexpr int kMaxVarintBytes = 10;

// Writes a one-byte tag and room for a length, and returns the place of that room.
size_t OpenField(uint32_t tag, std::string& out) {
  out.push_back(static_cast<char>(tag));
  out.append(kLengthBytes, '\0');
  return out.size() - kLengthBytes;
}

void SetLength(size_t place, uint64_t length, std::string& out) {
  for (int i = 0; i < kLengthBytes; ++i, length >>= 7) {
    out[place + i] = static_cast<char>((length & 0x7f) | (i + 1 < kLengthBytes ? 0x80 : 0));
  }
}

// Copies a message from slices to a string, field by field. `Hooks` has
//   Data(Rewriter&, size)  to consume a `data` field's bytes and write its replacement;
//   EndHolder()            called at the end of each array or chunk;
//   Size()                 the bytes written so far, counting any kept outside the string.
template <typename Hooks>
class Rewriter {
 public:
  Rewriter(absl::Span<const grpc::Slice> slices, Layout layout, std::string& out, Hooks& hooks)
      : slice_(slices.data()), layout_(layout), out_(out), hooks_(hooks) {
    for (const grpc::Slice& slice : slices) left_ += slice.size();
  }

  // Returns false if the input is malformed.
  // Also gives up once the string is longer than `limit`.
  bool Run(size_t limit = SIZE_MAX) {
    limit_ = limit;
    return left_ <= std::numeric_limits<int32_t>::max() && Message(0, 0) && out_.size() <= limit;
  }

  void Copy(size_t size) {
    Consume(size, [&](size_t from, size_t count) {
      out_.append(reinterpret_cast<const char*>(slice_->begin()) + from, count);
    });
  }

  Bytes Take(size_t size) {
    Bytes bytes;
    Consume(size,
            [&](size_t from, size_t count) { bytes.Append(slice_->sub(from, from + count)); });
    return bytes;
  }

 private:
  // Rewrites fields until only `end` bytes are left.
  bool Message(int depth, size_t end) {
    const bool holder = depth == layout_.depth;
    const uint32_t wanted = holder ? kDataTag : DelimitedTag(layout_.path[depth]);
    int groups = 0;  // Numbers inside an unknown group are not this message's.
    while (left_ > end) {
      const size_t start = out_.size();
      if (start > limit_) return false;
      uint64_t tag = 0;
      uint64_t size = 0;
      if (!Varint(kLengthBytes, end, tag) || !Header(tag & 7, end, size)) return false;
      groups += ((tag & 7) == kStartGroup) - ((tag & 7) == kEndGroup);
      if (static_cast<uint32_t>(tag) != wanted || groups != 0) {
        Copy(size);
        continue;
      }
      out_.resize(start);
      const size_t place = OpenField(wanted, out_);
      const size_t before = hooks_.Size();
      if (holder) {
        hooks_.Data(*this, size);
      } else if (!Message(depth + 1, left_ - size)) {
        return false;
      }
      SetLength(place, hooks_.Size() - before, out_);
    }
    if (holder) hooks_.EndHolder();
    return true;
  }

  // Copies what follows a tag up to the field's opaque bytes, and gives their count.
  bool Header(int type, size_t end, uint64_t& size) {
    uint64_t ignored = 0;
    if (type == kVarint) return Varint(kMaxVarintBytes, end, ignored);
    if (type == kDelimited && !Varint(kLengthBytes, end, size)) return false;
    if (type == kFixed64) size = 8;
    if (type == kFixed32) size = 4;
    return size <= left_ - end;
  }

  bool Varint(int max_bytes, size_t end, uint64_t& value) {
    for (int i = 0; i < max_bytes && left_ > end; ++i) {
      uint8_t byte = 0;
      Consume(1, [&](size_t from, size_t) { byte = slice_->begin()[from]; });
      out_.push_back(static_cast<char>(byte));
      value |= uint64_t{byte & 0x7fU} << (7 * i);
      if (byte < 0x80) return true;
    }
    return false;
  }

  // Passes the next `size` bytes, which must exist, to `use`, one slice at a time.
  template <typename Use>
  void Consume(size_t size, Use use) {
    left_ -= size;
    while (size > 0) {
      for (; offset_ == slice_->size(); offset_ = 0) ++slice_;
      const size_t count = std::min(size, slice_->size() - offset_);
      use(offset_, count);
      offset_ += count;
      size -= count;
    }
  }

  const grpc::Slice* slice_;
  size_t offset_ = 0;
  size_t left_ = 0;
  size_t limit_ = 0;
  Layout layout_;
  std::string& out_;
  Hooks& hooks_;
};

// Takes each `data` out of a message.
struct Stripper {
  void Data(Rewriter<Stripper>& input, size_t size) { current = input.Take(size); }
  void EndHolder() {
    if (repeated) payloads.push_back(std::exchange(current, {}));
  }
  size_t Size() const { return framing.size(); }

  const std::string& framing;
  Payloads& payloads;
  bool repeated;
  Bytes current;
};

// Ends each array or chunk with its payload, which overrides any `data` before it.
struct Splicer {
  static void Data(Rewriter<Splicer>& input, size_t size) { input.Copy(size); }
  void EndHolder() {
    if (waiting.empty()) return;
    const Bytes& payload = waiting.front();
    waiting.remove_prefix(1);
    if (payload.empty()) return;
    SetLength(OpenField(kDataTag, framing), payload.size(), framing);
    placed.emplace_back(framing.size(), payload);
    placed_size += payload.size();
  }
  size_t Size() const { return framing.size() + placed_size; }

  absl::Span<const Bytes> waiting;
  std::string& framing;
  std::vector<std::pair<size_t, Bytes>>& placed;
  int64_t& placed_size;
};

}  // namespace

absl::Status Decode(const grpc::ByteBuffer& buffer, Layout layout,
                    google::protobuf::MessageLite& message, Payloads& payloads,
                    size_t max_framing) {
  constexpr size_t kUsualFraming = 256;
  std::vector<grpc::Slice> slices;
  std::string framing;
  framing.reserve(kUsualFraming);
  payloads.clear();
  Stripper stripper{framing, payloads, layout.repeated};
  if (!buffer.Dump(&slices).ok() || !Rewriter(slices, layout, framing, stripper).Run(max_framing) ||
      !message.ParseFromString(framing)) {
    if (framing.size() > max_framing) {
      return absl::ResourceExhaustedError("the request holds over " + std::to_string(max_framing) +
                                          " bytes beside its `data`; send long lists as data");
    }
    return absl::InvalidArgumentError("the message is not a valid " +
                                      std::string(message.GetTypeName()));
  }
  if (!layout.repeated) payloads.push_back(std::move(stripper.current));
  return absl::OkStatus();
}

void Encoder::Add(const google::protobuf::MessageLite& message, Layout layout,
                  absl::Span<const Bytes> payloads) {
  scratch_.resize(message.ByteSizeLong());
  (void)message.SerializeWithCachedSizesToArray(reinterpret_cast<uint8_t*>(scratch_.data()));
  const grpc::Slice plain(scratch_.data(), scratch_.size(), grpc::Slice::STATIC_SLICE);
  Splicer splicer{payloads, framing_, payloads_, payload_size_};
  Rewriter({&plain, 1}, layout, framing_, splicer).Run();
}

grpc::ByteBuffer Encoder::Finish() {
  const grpc::Slice framing(framing_.data(), framing_.size());
  std::vector<grpc::Slice> slices;
  slices.reserve(2 * payloads_.size() + 1);
  size_t done = 0;
  for (const auto& [place, payload] : payloads_) {
    slices.push_back(framing.sub(std::exchange(done, place), place));
    slices.insert(slices.end(), payload.slices().begin(), payload.slices().end());
  }
  if (done < framing.size()) slices.push_back(framing.sub(done, framing.size()));
  framing_.clear();
  payloads_.clear();
  payload_size_ = 0;
  return {slices.data(), slices.size()};
}

}  // namespace phasor::wire
