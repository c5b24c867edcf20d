#include "rpc/region_socket.h"

#include <poll.h>
#include <sys/eventfd.h>
#include <sys/socket.h>
#include <sys/un.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <system_error>
#include <utility>

#include "runtime/text.h"

namespace phasor::rpc {
namespace {

// Anyone on the host can connect, so those without a ticket get little room and little time.
constexpr int kMaxStrangers = 64;
constexpr std::chrono::milliseconds kTimeForTicket(5000);

bool SendDescriptor(int socket, int file) {
  char byte = 0;
  iovec data = {&byte, 1};
  alignas(cmsghdr) std::array<char, CMSG_SPACE(sizeof(file))> control = {};
  const msghdr message = {.msg_iov = &data,
                          .msg_iovlen = 1,
                          .msg_control = control.data(),
                          .msg_controllen = control.size()};
  cmsghdr* header = CMSG_FIRSTHDR(&message);
  header->cmsg_len = CMSG_LEN(sizeof(file));
  header->cmsg_level = SOL_SOCKET;
  header->cmsg_type = SCM_RIGHTS;
  std::memcpy(CMSG_DATA(header), &file, sizeof(file));
  return sendmsg(socket, &message, MSG_NOSIGNAL) == 1;
}

}  // namespace

absl::StatusOr<std::unique_ptr<RegionSocket>> RegionSocket::Open(Redeem redeem) {
  std::unique_ptr<RegionSocket> self(new RegionSocket(std::move(redeem)));
  sockaddr_un address = {.sun_family = AF_UNIX};
  const socklen_t length = offsetof(sockaddr_un, sun_path) + 1 +
                           self->name_.copy(address.sun_path + 1, self->name_.size());
  const int listener = self->listener_.get();
  if (!self->stop_.valid() || bind(listener, reinterpret_cast<sockaddr*>(&address), length) != 0 ||
      listen(listener, SOMAXCONN) != 0) {
    return absl::FailedPreconditionError("cannot open the socket for shared memory: " +
                                         std::generic_category().message(errno));
  }
  self->thread_ = std::jthread(&RegionSocket::Loop, self.get());
  return self;
}

RegionSocket::RegionSocket(Redeem redeem)
    : redeem_(std::move(redeem)),
      name_("phasor-" + runtime::RandomHex(8)),
      listener_(socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0)),
      stop_(eventfd(0, EFD_CLOEXEC)) {}

RegionSocket::~RegionSocket() { eventfd_write(stop_.get(), 1); }

void RegionSocket::Loop() {
  while (true) {
    std::vector<pollfd> polled;
    for (const Connection& open : connections_) polled.push_back({open.socket.get(), POLLIN});
    const auto strangers = std::ranges::count(connections_, nullptr, &Connection::lease);
    polled.push_back({strangers < kMaxStrangers ? listener_.get() : -1, POLLIN});
    polled.push_back({stop_.get(), POLLIN});
    poll(polled.data(), polled.size(), strangers > 0 ? kTimeForTicket.count() : -1);
    if (polled.back().revents != 0) return;

    const runtime::TimePoint now = runtime::Clock::now();
    const bool has_caller = polled[connections_.size()].revents != 0;
    for (size_t i = 0; i < connections_.size(); ++i) {
      Connection& open = connections_[i];
      const bool alive = polled[i].revents == 0 || Serve(open);
      if (!alive || (!open.lease && now - open.opened >= kTimeForTicket)) open = {};
    }
    std::erase_if(connections_, [](const Connection& open) { return !open.socket.valid(); });
    if (has_caller) Accept();
  }
}

void RegionSocket::Accept() {
  runtime::FileDescriptor socket(
      accept4(listener_.get(), nullptr, nullptr, SOCK_CLOEXEC | SOCK_NONBLOCK));
  if (socket.valid()) {
    connections_.push_back({std::move(socket), runtime::Clock::now()});
  } else if (errno == EMFILE || errno == ENFILE) {
    // The listener stays readable, so going straight back to poll would spin.
    std::this_thread::sleep_for(std::chrono::milliseconds(100));
  }
}

bool RegionSocket::Serve(Connection& connection) {
  if (connection.lease != nullptr) return false;  // Nothing follows a ticket but the end.
  std::array<char, kTicketSize> buffer;
  const ssize_t count =
      recv(connection.socket.get(), buffer.data(), kTicketSize - connection.ticket.size(), 0);
  if (count <= 0) return false;
  connection.ticket.append(buffer.data(), count);
  if (connection.ticket.size() < kTicketSize) return true;
  std::optional<Loan> loan = redeem_(connection.ticket);
  if (!loan) return false;
  connection.lease = std::move(loan->lease);
  return SendDescriptor(connection.socket.get(), loan->file.get());
}

}  // namespace phasor::rpc
