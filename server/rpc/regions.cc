#include "rpc/regions.h"

#include <utility>
#include <vector>

#include "base/status_macros.h"
#include "ops/validate.h"
#include "proto/sizes.h"
#include "runtime/text.h"

namespace phasor::rpc {
namespace {

constexpr std::chrono::seconds kOfferLifetime(10);

}  // namespace

absl::StatusOr<std::unique_ptr<Regions>> Regions::Open(device::Device& device) {
  std::unique_ptr<Regions> regions(new Regions(device));
  PHASOR_ASSIGN_OR_RETURN(regions->socket_,
                          RegionSocket::Open(std::bind_front(&Regions::Redeem, regions.get())));
  return regions;
}

absl::StatusOr<v1::Region> Regions::Create(runtime::Account& owner, int64_t size,
                                           runtime::TimePoint now) {
  if (size <= 0) return ops::Invalid("size is %d; use a positive number of bytes", size);
  PHASOR_ASSIGN_OR_RETURN(
      runtime::SharedMemory memory,
      runtime::SharedMemory::Create(device_, owner, std::min(size, wire::kMaxArrayBytes)));
  v1::Region region;
  region.set_name(runtime::RandomHex(16));
  region.set_socket(socket_->name());
  region.set_ticket(runtime::RandomHex(RegionSocket::kTicketSize / 2));
  const std::lock_guard lock(mutex_);
  regions_.emplace(region.name(), Entry{&owner, std::move(memory)});
  offers_.emplace(region.ticket(), Offer{region.name(), now});
  return region;
}

absl::StatusOr<std::shared_ptr<std::byte>> Regions::Find(const runtime::Account& owner,
                                                         const v1::SharedRange& range) {
  const std::lock_guard lock(mutex_);
  const auto found = regions_.find(range.region());
  if (found == regions_.end() || found->second.owner != &owner) {
    return absl::NotFoundError(absl::StrFormat(
        "region is %s, which has been closed, or belongs to another credential or another or "
        "restarted worker; create it again",
        ops::Quote(range.region())));
  }
  const runtime::SharedMemory& memory = found->second.memory;
  if (!wire::RangeFits(range.offset(), range.size(), memory.size)) {
    return ops::Invalid("offset is %d and size is %d; keep them inside the region's %d bytes",
                        range.offset(), range.size(), memory.size);
  }
  return std::shared_ptr<std::byte>(memory.data, memory.data.get() + range.offset());
}

void Regions::Expire(runtime::TimePoint now) {
  std::vector<std::string> stale;
  std::unique_lock lock(mutex_);
  absl::erase_if(offers_, [&](const auto& ticket_and_offer) {
    const Offer& offer = ticket_and_offer.second;
    if (now - offer.made < kOfferLifetime) return false;
    stale.push_back(offer.region);
    return true;
  });
  lock.unlock();
  for (const std::string& name : stale) Remove(name);
}

std::optional<RegionSocket::Loan> Regions::Redeem(const std::string& ticket) {
  const std::lock_guard lock(mutex_);
  const auto offer = offers_.extract(ticket);
  if (offer.empty()) return std::nullopt;
  const std::string& name = offer.mapped().region;
  return RegionSocket::Loan{.file = std::move(regions_.at(name).memory.file),
                            .lease = {this, [name](Regions* self) { self->Remove(name); }}};
}

void Regions::Remove(const std::string& name) {
  std::unique_lock lock(mutex_);
  const auto removed = regions_.extract(name);
  lock.unlock();  // Unpinning is slow.
}

}  // namespace phasor::rpc
