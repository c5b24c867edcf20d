#include <unistd.h>

#include <atomic>
#include <exception>
#include <memory>
#include <optional>
#include <string>
#include <type_traits>
#include <utility>
#include <variant>
#include <vector>

#include "absl/time/time.h"
#include "bindings.h"
#include "keywords.h"

namespace phasor::python {
namespace {

// Lets other threads run Python while it lives.
class ReleasedGil {
 public:
  ReleasedGil() = default;
  ReleasedGil(const ReleasedGil&) = delete;
  ReleasedGil& operator=(const ReleasedGil&) = delete;
  ~ReleasedGil() {
    ParkAtExit([this] { PyEval_RestoreThread(thread_); });
  }

  // Runs `body`, which must not throw, with the GIL. Only for the thread that released it.
  template <typename Body>
  void Borrow(const Body& body) const {
    ParkAtExit([&] {
      PyEval_RestoreThread(thread_);
      body();
      PyEval_SaveThread();
    });
  }

 private:
  PyThreadState* const thread_ = PyEval_SaveThread();
};

template <typename Body>
auto WithoutGil(const Body& body) {
  const ReleasedGil gil;
  return body();
}

// Runs a blocking method of the SDK without the GIL. Python runs meanwhile only in signal handlers
// and in the progress callback. What either raises cancels the call, and is raised once it ends.
template <typename Method>
auto Interruptibly(CallOptions options, nb::handle progress, const Method& method) {
  std::exception_ptr raised;
  std::optional<ReleasedGil> gil;
  const auto in_python = [&](const auto& body) {
    gil->Borrow([&] {
      try {
        if (!raised) body();
      } catch (const nb::python_error&) {
        raised = std::current_exception();
      }
    });
  };
  options.should_cancel = [&] {
    in_python([] {
      if (PyErr_CheckSignals() != 0) throw nb::python_error();
    });
    return raised != nullptr;
  };
  if (!progress.is_none()) {
    options.on_progress = [&](double fraction) { in_python([&] { progress(fraction); }); };
  }
  gil.emplace();
  auto result = method(std::move(options));
  gil.reset();
  if (raised) std::rethrow_exception(raised);
  return ValueOrRaise(std::move(result));
}

// A copy of a program, so that other threads may go on changing theirs, and the values wanted.
struct ProgramRun {
  Program program;
  std::vector<Value> outputs;
};

// The arguments of a call. It borrows the NumPy arrays among them.
struct Request {
  Request(nb::handle work, const nb::list& arrays, double timeout, bool keep, nb::handle out)
      : options{.timeout = absl::Seconds(timeout), .keep = keep} {
    nb::try_cast(work, operation);
    if (operation == nullptr) run = nb::cast<const ProgramRun*>(work);
    for (const nb::handle array : arrays) {
      inputs.items.emplace_back(nb::cast<std::string>(array[0]), ToInput(array[1]));
    }
    if (out.is_none()) return;
    const Input buffer = ToInput(out);
    Destination& destination = options.into.emplace_back(buffer.array());
    destination.borrowed = buffer.borrowed();
    destination.exact = true;
  }

  const AnyOperation* operation = nullptr;  // One of these two is set.
  const ProgramRun* run = nullptr;
  Inputs inputs;
  CallOptions options;
};

nb::list OutputsOf(const Result& result) {
  nb::list outputs;
  for (const auto& [name, array] : result.outputs())
    outputs.append(nb::make_tuple(name, Array(array)));
  return outputs;
}

nb::dict TimingOf(const Result& result) {
  const Timing& timing = result.timing();
  nb::dict fields;
  fields["queue"] = absl::ToDoubleSeconds(timing.queue);
  fields["copy_in"] = absl::ToDoubleSeconds(timing.copy_in);
  fields["compute"] = absl::ToDoubleSeconds(timing.compute);
  fields["copy_out"] = absl::ToDoubleSeconds(timing.copy_out);
  fields["batch_size"] = timing.batch_size;
  return fields;
}

nb::dict FieldsOf(const Info& info) {
  nb::dict fields;
  fields["version"] = info.version;
  fields["backend"] = info.backend;
  fields["device"] = info.device;
  fields["worker_id"] = info.worker_id;
  fields["memory_budget_bytes"] = info.memory_budget_bytes;
  fields["memory_used_bytes"] = info.memory_used_bytes;
  fields["resident_bytes"] = info.resident_bytes;
  fields["max_message_bytes"] = info.max_message_bytes;
  fields["lease_seconds"] = absl::ToDoubleSeconds(info.lease);
  fields["streams"] = info.streams;
  return fields;
}

// A started call. The SDK's threads only store its progress, so they never wait for the GIL.
struct StartedCall {
  std::shared_ptr<std::atomic<double>> progress;
  Call call;
};

// gRPC's threads belong to the process that first connected, so in its forks a call would hang.
void RefuseForkedChild() {
  static const pid_t kFirstProcess = getpid();
  if (getpid() == kFirstProcess) return;
  Raise(absl::FailedPreconditionError(
      "gRPC does not survive fork(); use multiprocessing's 'spawn' start method"));
}

// A Client that can be closed.
class Connection {
 public:
  Connection(const std::string& address, const nb::kwargs& keywords) {
    RefuseForkedChild();
    const Keywords in(keywords);
    ClientOptions options;
    in.Read("tls", options.tls), in.Read("tls_ca", options.tls_ca);
    in.Read("tls_cert", options.tls_cert), in.Read("tls_key", options.tls_key);
    in.Read("tls_server_name", options.tls_server_name), in.Read("insecure", options.insecure);
    in.Read("token", options.token), in.Read("token_file", options.token_file);
    in.Read("connect_timeout", options.connect_timeout), in.Read("retry_for", options.retry_for);
    client_ = ValueOrRaise(WithoutGil([&] { return Connect(address, options); }));
  }

  void Close() { client_.reset(); }

  nb::list Run(nb::handle work, const nb::list& arrays, double timeout, bool keep, nb::handle out,
               nb::handle progress) const {
    Request r(work, arrays, timeout, keep, out);
    return OutputsOf(
        Interruptibly(std::move(r.options), progress, [&, client = Open()](CallOptions options) {
          return r.run ? client.Run(r.run->program, r.run->outputs, std::move(r.inputs),
                                    std::move(options))
                       : client.Run(r.operation->value, std::move(r.inputs), std::move(options));
        }));
  }

  StartedCall Start(nb::handle work, const nb::list& arrays, double timeout, bool keep,
                    nb::handle out) const {
    Request r(work, arrays, timeout, keep, out);
    auto progress = std::make_shared<std::atomic<double>>(0);
    if (r.operation != nullptr && std::holds_alternative<Multislice>(r.operation->value)) {
      r.options.on_progress = [progress](double fraction) { *progress = fraction; };
    }
    return {progress, WithoutGil([&, client = Open()] {
              return r.run ? client.Start(r.run->program, r.run->outputs, std::move(r.inputs),
                                          std::move(r.options))
                           : client.Start(r.operation->value, std::move(r.inputs),
                                          std::move(r.options));
            })};
  }

  Array Upload(nb::handle array, double timeout) const {
    const Input input = ToInput(array);
    return Ask(timeout, [&](const Client& c, const CallOptions& o) { return c.Upload(input, o); });
  }

  Array Download(const Array& array, double timeout) const {
    return Ask(timeout,
               [&](const Client& c, const CallOptions& o) { return c.Download(array, o); });
  }

  Array AllocateShared(std::string_view dtype_name, const Shape& shape, double timeout) const {
    const DType dtype = DTypeNamed(dtype_name);
    return Ask(timeout, [&](const Client& c, const CallOptions& o) {
      return c.AllocateShared(dtype, shape, o);
    });
  }

  nb::dict GetInfo(double timeout) const {
    return FieldsOf(
        Ask(timeout, [](const Client& c, const CallOptions& o) { return c.GetInfo(o); }));
  }

 private:
  // A copy, which stays good if another thread closes this connection.
  Client Open() const {
    if (!client_) Raise(absl::FailedPreconditionError("the client is closed; connect again"));
    RefuseForkedChild();
    return *client_;
  }

  template <typename Method>
  typename std::invoke_result_t<Method, Client, CallOptions>::value_type Ask(
      double timeout, const Method& method) const {
    return Interruptibly(
        {.timeout = absl::Seconds(timeout)}, nb::none(),
        [&, client = Open()](const CallOptions& options) { return method(client, options); });
  }

  std::optional<Client> client_;
};

}  // namespace

void BindClient(nb::module_& module) {
  using nb::arg;
  nb::class_<ProgramRun>(module, "ProgramRun").def(nb::init<Program, std::vector<Value>>());

  nb::class_<StartedCall>(module, "Call")
      .def("wait_for",
           [](const StartedCall& c, double seconds) {
             RefuseForkedChild();
             return WithoutGil([&] { return c.call.WaitFor(absl::Seconds(seconds)); });
           })
      .def(
          "cancel", [](const StartedCall& c) { c.call.Cancel(); }, nb::call_guard<ReleasedGil>())
      .def("outputs", [](const StartedCall& c) { return OutputsOf(ValueOrRaise(c.call.Wait())); })
      .def("timing", [](const StartedCall& c) { return TimingOf(ValueOrRaise(c.call.Wait())); })
      .def("progress", [](const StartedCall& c) { return c.progress->load(); });

  nb::class_<Connection>(module, "Connection")
      .def(nb::init<const std::string&, const nb::kwargs&>())
      .def("close", &Connection::Close)
      .def("run", &Connection::Run, arg(), arg(), arg(), arg(), arg().none(), arg().none())
      .def("start", &Connection::Start, arg(), arg(), arg(), arg(), arg().none())
      .def("upload", &Connection::Upload)
      .def("download", &Connection::Download)
      .def("allocate_shared", &Connection::AllocateShared)
      .def("info", &Connection::GetInfo);
}

}  // namespace phasor::python
