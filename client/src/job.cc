#include "client/src/job.h"

#include <algorithm>
#include <cstdint>
#include <utility>

#include "absl/strings/str_cat.h"
#include "base/status_macros.h"
#include "client/src/array_access.h"
#include "client/src/convert.h"
#include "client/src/program_access.h"
#include "client/src/region.h"
#include "client/src/transfer.h"

namespace phasor::sdk {
namespace {

bool IsLocal(const Array& array) {
  return !array.resident() && ArrayAccess::RegionOf(array) == nullptr;
}

bool IsOverwritten(const Array& input, const Job& job) {
  const auto start = [](const Array& array) { return reinterpret_cast<intptr_t>(array.data()); };
  return std::ranges::any_of(job.into, [&](const Destination& place) {
    return place.buffer && start(*place.buffer) < start(input) + input.size_bytes() &&
           start(input) < start(*place.buffer) + place.buffer->size_bytes();
  });
}

void TieTo(const Array& array, Connection& connection, Job& job) {
  if (job.worker == nullptr) job.worker = connection.Own(ArrayAccess::RouteOf(array));
  job.shares_memory |= !array.resident();
}

absl::Status AddInput(const Input& input, Connection& connection, Job& job) {
  const Array& array = input.array();
  v1::Array& message = *job.call.add_inputs();
  if (!input.name().empty()) message.set_name(input.name());
  if (!IsLocal(array)) TieTo(array, connection, job);
  if (array.resident()) {
    message.set_handle(array.handle());
    return absl::OkStatus();
  }
  PHASOR_RETURN_IF_ERROR(CheckContents(array.view()));
  message.set_dtype(ToProto(array.dtype()));
  message.mutable_shape()->Add(array.shape().begin(), array.shape().end());
  if (const Region* region = ArrayAccess::RegionOf(array)) {
    region->Describe(array.size_bytes(), *message.mutable_shared());
    return absl::OkStatus();
  }
  if (array.size_bytes() == 0) message.set_data("");
  job.local_bytes += array.size_bytes();
  if (job.request_bytes + array.size_bytes() <= connection.inline_bytes()) {
    job.request_bytes += array.size_bytes();
  } else {
    job.oversized.push_back(job.call.inputs_size() - 1);
  }
  return absl::OkStatus();
}

absl::Status AddArrays(std::vector<Input> inputs, CallOptions& options, Connection& connection,
                       Job& job) {
  job.inputs = std::move(inputs);
  for (const Input& input : job.inputs) {
    if (const absl::Status status = AddInput(input, connection, job); !status.ok()) {
      return {status.code(),
              absl::StrCat("inputs[", job.call.inputs_size() - 1, "]: ", status.message())};
    }
  }
  job.keeps_any = job.keep = options.keep;
  job.into = std::move(options.into);
  v1::Delivery& delivery = *job.call.mutable_delivery();
  delivery.set_keep(job.keep);
  for (const Destination& destination : job.into) {
    v1::Delivery::Destination& message = *delivery.add_destinations();
    job.keeps_any |= destination.keep;
    if (destination.keep) {
      message.set_keep(true);
    } else if (destination.buffer && ArrayAccess::RegionOf(*destination.buffer) != nullptr) {
      TieTo(*destination.buffer, connection, job);
      ArrayAccess::RegionOf(*destination.buffer)
          ->Describe(destination.buffer->size_bytes(), *message.mutable_shared());
    }
  }
  return absl::OkStatus();
}

void FinishRequest(const Connection& connection, Job& job) {
  // A streamed Multislice sends outputs of any size by itself.
  if (!job.call.has_multislice() || job.shares_memory) {
    job.call.mutable_delivery()->set_keep_above_bytes(connection.inline_bytes());
  }
  job.request_bytes += static_cast<int64_t>(job.call.ByteSizeLong());
}

}  // namespace

absl::Status Job::Describe(Connection& connection, const Operation& operation, Inputs arrays,
                           CallOptions& options) {
  PHASOR_RETURN_IF_ERROR(AddArrays(std::move(arrays.items), options, connection, *this));
  SetOperation(operation, call);
  FinishRequest(connection, *this);
  return absl::OkStatus();
}

absl::Status Job::Describe(Connection& connection, const Program& program, const Values& outputs,
                           Inputs arrays, CallOptions& options) {
  PHASOR_RETURN_IF_ERROR(
      ProgramAccess::Export(program, outputs, *call.mutable_program(), arrays.items));
  PHASOR_RETURN_IF_ERROR(AddArrays(std::move(arrays.items), options, connection, *this));
  FinishRequest(connection, *this);
  return absl::OkStatus();
}

absl::Status Job::Pack(BufferCache& buffers) {
  payloads.resize(inputs.size());
  for (int i = 0; i < std::ssize(inputs); ++i) {
    const Array& array = inputs[i].array();
    if (!IsLocal(array)) continue;
    // A try that breaks off may have written part of its outputs, and the next needs the input.
    if (IsOverwritten(array, *this)) {
      PHASOR_ASSIGN_OR_RETURN(inputs[i], buffers.CopyOf(array.view()));
    }
    if (std::ranges::binary_search(oversized, i)) continue;
    PHASOR_ASSIGN_OR_RETURN(payloads[i], PayloadOf(inputs[i], 0, array.size_bytes(), buffers));
  }
  return absl::OkStatus();
}

absl::Status Job::Detach(BufferCache& buffers) {
  if (std::ranges::any_of(into, &Destination::borrowed)) {
    return absl::InvalidArgumentError(
        "Start cannot write into a borrowed buffer, which may be gone by then; give it an Array");
  }
  for (const int i : oversized) {
    if (!inputs[i].borrowed()) continue;
    PHASOR_ASSIGN_OR_RETURN(inputs[i], buffers.CopyOf(inputs[i].array().view()));
  }
  return absl::OkStatus();
}

}  // namespace phasor::sdk
