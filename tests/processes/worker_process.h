#ifndef PHASOR_TESTS_PROCESSES_WORKER_PROCESS_H_
#define PHASOR_TESTS_PROCESSES_WORKER_PROCESS_H_

#include <memory>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "processes/child_process.h"
#include "processes/private_folder.h"

namespace phasor::test {

// A private phasord, the one beside the running executable. It lives as a ChildProcess does.
class WorkerProcess {
 public:
  // Blocks until the worker is ready; if it ends instead, the error holds its log. Unless `flags`
  // say otherwise, it listens on a free loopback port, serves no metrics, and uses the back end
  // that PHASOR_BACKEND names, or else `default_backend`.
  static absl::StatusOr<std::unique_ptr<WorkerProcess>> Start(
      std::vector<std::string> flags = {}, const std::string& default_backend = "cpu",
      const std::string& program = "phasord");

  // For phasor::Connect.
  const std::string& address() const { return address_; }
  ChildProcess& process() { return *process_; }

  // What it has written to standard error.
  std::string Log() const;

 private:
  PrivateFolder folder_;
  std::unique_ptr<ChildProcess> process_;
  std::string address_;
};

}  // namespace phasor::test

#endif  // PHASOR_TESTS_PROCESSES_WORKER_PROCESS_H_
