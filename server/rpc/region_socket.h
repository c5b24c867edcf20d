#ifndef PHASOR_RPC_REGION_SOCKET_H_
#define PHASOR_RPC_REGION_SOCKET_H_

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <thread>
#include <vector>

#include "absl/status/statusor.h"
#include "runtime/file_descriptor.h"
#include "runtime/limits.h"

namespace phasor::rpc {

// An abstract Unix socket that trades tickets for file descriptors, on a thread of its own.
class RegionSocket {
 public:
  static constexpr size_t kTicketSize = 32;

  struct Loan {
    runtime::FileDescriptor file;
    std::shared_ptr<void> lease;  // Kept until the borrower's connection closes.
  };

  // Gives what a ticket is good for, if anything. Called on the socket's thread.
  using Redeem = std::function<std::optional<Loan>(const std::string& ticket)>;

  static absl::StatusOr<std::unique_ptr<RegionSocket>> Open(Redeem redeem);
  ~RegionSocket();

  // Without the leading zero byte.
  const std::string& name() const { return name_; }

 private:
  struct Connection {
    runtime::FileDescriptor socket;
    runtime::TimePoint opened;
    std::string ticket;  // So far.
    std::shared_ptr<void> lease;
  };

  explicit RegionSocket(Redeem redeem);

  void Loop();
  void Accept();

  // Reads what has arrived. False if the connection is to be closed.
  bool Serve(Connection& connection);

  const Redeem redeem_;
  const std::string name_;
  runtime::FileDescriptor listener_;
  runtime::FileDescriptor stop_;
  std::vector<Connection> connections_;
  std::jthread thread_;
};

}  // namespace phasor::rpc

#endif  // PHASOR_RPC_REGION_SOCKET_H_
