#include "runtime/copier.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "base/status_macros.h"

namespace phasor::runtime {
namespace {

// Reads scattered bytes from front to back.
class ViewReader {
 public:
  explicit ViewReader(const Views& views) : next_(views.begin()) {
    for (const auto& view : views) remaining_ += static_cast<int64_t>(view.size());
  }

  int64_t remaining() const { return remaining_; }

  void Read(std::byte* to, int64_t size) {
    remaining_ -= size;
    while (size > 0) {
      while (current_.empty()) current_ = *next_++;
      const int64_t count = std::min<int64_t>(size, std::ssize(current_));
      std::memcpy(to, current_.data(), count);
      current_.remove_prefix(count);
      to += count;
      size -= count;
    }
  }

 private:
  Views::const_iterator next_;
  absl::Span<const std::byte> current_;
  int64_t remaining_ = 0;
};

}  // namespace

absl::Status Copier::ToDevice(device::Stream& stream, std::byte* to, const Views& from) {
  ViewReader reader(from);
  if (device_.properties().is_host) {
    reader.Read(to, reader.remaining());
    return stream.Wait();
  }
  // The host fills each block while the device fetches the one before.
  Piece in_flight;
  absl::Status status;
  while (status.ok() && reader.remaining() > 0) {
    Piece block = pool_.Take(std::min(reader.remaining(), PinnedPool::kBlockBytes));
    reader.Read(block.data.get(), block.size);
    if (in_flight.size > 0) status = stream.Wait();
    in_flight = std::move(block);
    status.Update(stream.Copy(to, in_flight.data.get(), in_flight.size));
    to += in_flight.size;
  }
  return Settle(stream, status);
}

absl::StatusOr<Pieces> Copier::FromDevice(device::Stream& stream, const std::byte* from,
                                          int64_t size) {
  Pieces pieces;
  absl::Status status;
  for (int64_t at = 0; status.ok() && at < size; at += PinnedPool::kBlockBytes) {
    const Piece& piece =
        pieces.emplace_back(pool_.Take(std::min(size - at, PinnedPool::kBlockBytes)));
    status = stream.Copy(piece.data.get(), from + at, piece.size);
  }
  PHASOR_RETURN_IF_ERROR(Settle(stream, status));
  return pieces;
}

absl::Status Copier::Write(const Array& array, int64_t offset, const Views& from) {
  PHASOR_ASSIGN_OR_RETURN(const std::shared_ptr<device::Stream> stream, BorrowStream());
  return ToDevice(*stream, array.memory.get() + offset, from);
}

absl::StatusOr<Pieces> Copier::Read(const std::shared_ptr<const Array>& array, int64_t offset,
                                    int64_t size) {
  std::byte* from = array->memory.get() + offset;
  if (device_.properties().is_host) return Pieces{Piece{{array, from}, size}};
  PHASOR_ASSIGN_OR_RETURN(const std::shared_ptr<device::Stream> stream, BorrowStream());
  return FromDevice(*stream, from, size);
}

absl::StatusOr<std::shared_ptr<device::Stream>> Copier::BorrowStream() {
  std::unique_ptr<device::Stream> stream;
  if (const std::lock_guard lock(mutex_); !idle_streams_.empty()) {
    stream = std::move(idle_streams_.back());
    idle_streams_.pop_back();
  }
  if (stream == nullptr) {
    PHASOR_ASSIGN_OR_RETURN(stream, device_.CreateStream(device::Priority::kUsual));
  }
  return std::shared_ptr<device::Stream>(stream.release(), [this](device::Stream* borrowed) {
    const std::lock_guard lock(mutex_);
    idle_streams_.emplace_back(borrowed);
  });
}

}  // namespace phasor::runtime
