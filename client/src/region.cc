#include "client/src/region.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstddef>
#include <cstring>
#include <system_error>

#include "absl/strings/str_cat.h"
#include "base/status_macros.h"
#include "client/src/process.h"
#include "client/src/rpc.h"
#include "phasor/v1/compute.pb.h"

namespace phasor::sdk {
namespace {

absl::Status SharingFailed(const char* what) {
  return absl::FailedPreconditionError(
      absl::StrCat(what, ": ", std::generic_category().message(errno)));
}

// Hands in `ticket`, and returns the descriptor that the worker answers with.
absl::StatusOr<int> Redeem(int socket, const std::string& ticket, Watch& watch) {
  if (send(socket, ticket.data(), ticket.size(), MSG_NOSIGNAL) != std::ssize(ticket)) {
    return SharingFailed("cannot ask the worker for shared memory");
  }
  pollfd readable = {.fd = socket, .events = POLLIN};
  while (poll(&readable, 1, static_cast<int>(absl::ToInt64Milliseconds(kPollPeriod))) <= 0) {
    PHASOR_RETURN_IF_ERROR(watch.Check());
  }
  char byte = 0;
  iovec payload = {&byte, 1};
  alignas(cmsghdr) std::array<char, CMSG_SPACE(sizeof(int))> control{};
  msghdr message = {.msg_iov = &payload,
                    .msg_iovlen = 1,
                    .msg_control = control.data(),
                    .msg_controllen = control.size()};
  const cmsghdr* header =
      recvmsg(socket, &message, MSG_CMSG_CLOEXEC) > 0 ? CMSG_FIRSTHDR(&message) : nullptr;
  if (header == nullptr || header->cmsg_type != SCM_RIGHTS) {
    return absl::FailedPreconditionError("the worker did not hand over the shared memory");
  }
  int memory = -1;
  std::memcpy(&memory, CMSG_DATA(header), sizeof(memory));
  return memory;
}

}  // namespace

absl::StatusOr<std::shared_ptr<Region>> Region::Create(std::shared_ptr<Route> route, int64_t size,
                                                       Watch& watch) {
  v1::CreateRegionRequest request;
  request.set_size(std::max<int64_t>(size, 1));
  v1::Region offer;
  PHASOR_RETURN_IF_ERROR(UnaryRpc(*route, 0, watch).Call("CreateRegion", request, offer));

  auto region = MakeProcessOwned<Region>();
  region->route_ = std::move(route);
  region->name_ = offer.name();
  region->size_ = request.size();
  PHASOR_RETURN_IF_ERROR(region->Connect(offer.socket()));
  PHASOR_ASSIGN_OR_RETURN(const int memory, Redeem(region->socket_, offer.ticket(), watch));
  const absl::Status mapped = region->Map(memory);
  close(memory);
  PHASOR_RETURN_IF_ERROR(mapped);
  return region;
}

Region::~Region() {
  if (data_ != nullptr) munmap(data_, size_);
  if (socket_ >= 0) close(socket_);
}

absl::Status Region::Connect(const std::string& socket_name) {
  sockaddr_un address = {.sun_family = AF_UNIX};
  const size_t length = socket_name.copy(address.sun_path + 1, sizeof(address.sun_path) - 1);
  socket_ = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
  if (socket_ < 0) return SharingFailed("cannot open a socket for shared memory");
  if (connect(socket_, reinterpret_cast<const sockaddr*>(&address),
              offsetof(sockaddr_un, sun_path) + 1 + length) != 0) {
    return SharingFailed("shared memory needs the worker on this host, in this network namespace");
  }
  return absl::OkStatus();
}

absl::Status Region::Map(int memory) {
  // Memory that could shrink would turn a read into SIGBUS.
  const int seals = fcntl(memory, F_GET_SEALS);
  struct stat file = {};
  if (seals < 0 || (seals & F_SEAL_SHRINK) == 0 || fstat(memory, &file) != 0 ||
      file.st_size < size_) {
    return absl::InternalError("the worker's shared memory is unsealed or too small");
  }
  void* data = mmap(nullptr, size_, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_POPULATE, memory, 0);
  if (data == MAP_FAILED) return SharingFailed("cannot map the shared memory");
  data_ = data;
  return absl::OkStatus();
}

void Region::Describe(int64_t size, v1::SharedRange& range) const {
  range.set_region(name_);
  range.set_size(size);
}

absl::Status Region::CheckUsable() const {
  if (!retired_) return absl::OkStatus();
  return absl::FailedPreconditionError(
      "contact with the worker was lost while it could write this shared array; allocate another");
}

}  // namespace phasor::sdk
