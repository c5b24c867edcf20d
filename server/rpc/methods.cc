#include "rpc/methods.h"

#include "phasor/v1/compute.pb.h"

namespace phasor::rpc {
namespace {

v1::Call::OperationCase OperationOf(const google::protobuf::Descriptor& request) {
  const google::protobuf::OneofDescriptor& operations = *v1::Call::descriptor()->oneof_decl(0);
  for (int i = 0; i < operations.field_count(); ++i) {
    const int number = operations.field(i)->number();
    if (request.FindFieldByNumber(number) != nullptr) {
      return static_cast<v1::Call::OperationCase>(number);
    }
  }
  return v1::Call::OPERATION_NOT_SET;
}

}  // namespace

std::vector<Method> ListMethods() {
  const google::protobuf::ServiceDescriptor& service = *v1::Info::descriptor()->file()->service(0);
  std::vector<Method> methods(service.method_count());
  for (int i = 0; i < service.method_count(); ++i) {
    methods[i].index = i;
    methods[i].name = service.method(i)->name();
    methods[i].streams_requests = service.method(i)->client_streaming();
    methods[i].operation = OperationOf(*service.method(i)->input_type());
  }
  return methods;
}

}  // namespace phasor::rpc
