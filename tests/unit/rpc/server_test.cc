#include "server_test.h"

#include <chrono>
#include <fstream>

#include "google/protobuf/text_format.h"
#include "grpcpp/create_channel.h"
#include "grpcpp/generic/generic_stub.h"

namespace phasor::rpc {

absl::Status FromGrpc(const grpc::Status& status) {
  return {static_cast<StatusCode>(status.error_code()), status.error_message()};
}

std::string Pattern(int64_t size) {
  std::string bytes(size, '\0');
  char* next = bytes.data();
  for (int64_t i = 0; i < size; ++i) next[i] = static_cast<char>(i % 251);
  return bytes;
}

void ParseText(const std::string& text, google::protobuf::Message& message) {
  ASSERT_TRUE(google::protobuf::TextFormat::ParseFromString(text, &message)) << text;
}

Caller::Caller(const std::string& address,
               const std::shared_ptr<grpc::ChannelCredentials>& credentials) {
  grpc::ChannelArguments arguments;
  arguments.SetInt(GRPC_ARG_USE_LOCAL_SUBCHANNEL_POOL, 1);
  arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
  channel = grpc::CreateCustomChannel(
      address, credentials ? credentials : grpc::InsecureChannelCredentials(), arguments);
  stub = v1::Compute::NewStub(channel);
}

std::unique_ptr<grpc::ClientContext> Caller::NewContext() const {
  auto context = std::make_unique<grpc::ClientContext>();
  context->set_deadline(std::chrono::system_clock::now() + std::chrono::seconds(60));
  if (!token.empty()) context->AddMetadata("authorization", "Bearer " + token);
  return context;
}

absl::StatusOr<std::string> Caller::Upload(const std::vector<v1::UploadRequest>& messages) const {
  const auto context = NewContext();
  v1::Array array;
  const auto stream = stub->Upload(context.get(), &array);
  for (const v1::UploadRequest& message : messages) stream->Write(message);
  stream->WritesDone();
  PHASOR_RETURN_IF_ERROR(FromGrpc(stream->Finish()));
  return array.handle();
}

absl::StatusOr<std::string> Caller::UploadBytes(const std::string& bytes) const {
  v1::UploadRequest request;
  request.set_dtype(v1::UINT8);
  request.add_shape(std::ssize(bytes));
  request.mutable_chunk()->set_data(bytes);
  return Upload({request});
}

absl::StatusOr<std::string> Caller::Download(const std::string& handle, int64_t offset,
                                             int64_t size) const {
  v1::DownloadRequest request;
  request.set_handle(handle);
  request.set_offset(offset);
  request.set_size(size);
  const auto context = NewContext();
  const auto stream = stub->Download(context.get(), request);
  std::string bytes;
  for (v1::Chunk chunk; stream->Read(&chunk); bytes += chunk.data()) {
    EXPECT_EQ(chunk.offset(), offset + std::ssize(bytes));
  }
  PHASOR_RETURN_IF_ERROR(FromGrpc(stream->Finish()));
  return bytes;
}

absl::Status Caller::Release(const std::string& handle) const {
  v1::ReleaseRequest request;
  request.add_handles(handle);
  return Unary(&v1::Compute::Stub::Release, request).status();
}

absl::Status Caller::Raw(const std::string& method, const std::string& request,
                         std::string* replies) const {
  grpc::CompletionQueue queue;
  void* tag = &queue;
  const auto succeeds = [&] {
    bool ok = false;
    return queue.Next(&tag, &ok) && ok;
  };
  const auto context = NewContext();
  const auto call = grpc::GenericStub(channel).PrepareCall(context.get(), method, &queue);
  call->StartCall(tag);
  const grpc::Slice slice(request);
  if (succeeds()) {
    call->WriteLast({&slice, 1}, {}, tag);
    succeeds();
  }
  for (grpc::ByteBuffer reply; call->Read(&reply, tag), succeeds();) {
    grpc::Slice whole;
    if (replies && reply.DumpToSingleSlice(&whole).ok())
      replies->append(whole.begin(), whole.end());
  }
  grpc::Status status;
  call->Finish(&status, tag);
  succeeds();
  return FromGrpc(status);
}

bool Caller::SeesHealthy() const {
  std::string reply;
  return Raw("/grpc.health.v1.Health/Check", "", &reply).ok() && reply == "\x08\x01";  // SERVING.
}

ServerTest::~ServerTest() { device_.launch_gate().Open(); }

Caller ServerTest::Serve() {
  server_ = Server::Start(device_, options_).value();
  return Caller(server_->address());
}

std::string ServerTest::WriteFile(const std::string& name, const std::string& text) const {
  std::ofstream(folder_ / name) << text;
  return folder_ / name;
}

}  // namespace phasor::rpc
