#ifndef PHASOR_TESTS_UNIT_RPC_SERVER_TEST_H_
#define PHASOR_TESTS_UNIT_RPC_SERVER_TEST_H_

#include <memory>
#include <string>
#include <vector>

#include "fake_device/fake_device.h"
#include "grpcpp/channel.h"
#include "phasor/v1/compute.grpc.pb.h"
#include "processes/private_folder.h"
#include "rpc/server.h"
#include "support/eventually.h"
#include "support/status_matchers.h"

namespace phasor::rpc {

using absl::StatusCode;
using runtime::kKiB;
using runtime::kMiB;
using test::Eventually;
using test::FailsWith;
using test::IsOk;

absl::Status FromGrpc(const grpc::Status& status);

template <typename T>
std::string BytesOf(const std::vector<T>& values) {
  return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)};
}

template <typename T>
std::vector<T> ValuesOf(const std::string& bytes) {
  const auto* first = reinterpret_cast<const T*>(bytes.data());
  return {first, first + bytes.size() / sizeof(T)};
}

// `size` bytes that differ from place to place.
std::string Pattern(int64_t size);

// Parses a message from protobuf's text format, or fails the test.
void ParseText(const std::string& text, google::protobuf::Message& message);

template <typename Message>
Message FromText(const std::string& text) {
  Message message;
  ParseText(text, message);
  return message;
}

// A request, or a Call, for twice `values`.
template <typename Request = v1::EvaluateRequest>
Request Doubling(const std::vector<double>& values) {
  auto request = FromText<Request>("inputs {name: 'x' dtype: FLOAT64} evaluate {formula: '2*x'}");
  request.mutable_inputs(0)->add_shape(std::ssize(values));
  request.mutable_inputs(0)->set_data(BytesOf(values));
  return request;
}

// A stock gRPC client.
struct Caller {
  explicit Caller(const std::string& address,
                  const std::shared_ptr<grpc::ChannelCredentials>& credentials = nullptr);

  // With the token, and a deadline that no passing test meets.
  std::unique_ptr<grpc::ClientContext> NewContext() const;

  template <typename Request, typename Response>
  absl::StatusOr<Response> Unary(grpc::Status (v1::Compute::Stub::*method)(grpc::ClientContext*,
                                                                           const Request&,
                                                                           Response*),
                                 const Request& request) const {
    Response response;
    PHASOR_RETURN_IF_ERROR(FromGrpc((*stub.*method)(NewContext().get(), request, &response)));
    return response;
  }

  absl::StatusOr<v1::Result> Evaluate(const v1::EvaluateRequest& request) const {
    return Unary(&v1::Compute::Stub::Evaluate, request);
  }

  v1::Info Info() const { return Unary(&v1::Compute::Stub::GetInfo, {}).value(); }

  // These return the handle. The second makes an array of uint8.
  absl::StatusOr<std::string> Upload(const std::vector<v1::UploadRequest>& messages) const;
  absl::StatusOr<std::string> UploadBytes(const std::string& bytes) const;

  absl::StatusOr<std::string> Download(const std::string& handle, int64_t offset = 0,
                                       int64_t size = 0) const;
  absl::Status Release(const std::string& handle) const;

  // Sends one message to any method, of any kind, and returns all that comes back in `replies`.
  absl::Status Raw(const std::string& method, const std::string& request,
                   std::string* replies = nullptr) const;

  bool SeesHealthy() const;

  std::shared_ptr<grpc::Channel> channel;
  std::unique_ptr<v1::Compute::Stub> stub;
  std::string token;
};

// A server in this process, on the fake device.
class ServerTest : public testing::Test {
 protected:
  ~ServerTest() override;

  // Starts the server with `options_`, and returns a plaintext caller.
  Caller Serve();

  // Returns the path of a new file.
  std::string WriteFile(const std::string& name, const std::string& text) const;

  test::PrivateFolder folder_;
  test::FakeDevice device_;
  Options options_ = {
      .listen = "127.0.0.1:0", .metrics_listen = "off", .log_level = LogLevel::kOff};
  std::unique_ptr<Server> server_;
};

}  // namespace phasor::rpc

#endif  // PHASOR_TESTS_UNIT_RPC_SERVER_TEST_H_
