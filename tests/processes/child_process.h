#ifndef PHASOR_TESTS_PROCESSES_CHILD_PROCESS_H_
#define PHASOR_TESTS_PROCESSES_CHILD_PROCESS_H_

#include <sys/types.h>

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/time/time.h"

namespace phasor::test {

// The program of this name in the running executable's folder.
std::filesystem::path ProgramBesideThis(const std::string& name);

// A program whose standard output is read here. It is killed when this is destroyed, and when the
// thread that started it ends. Not thread-safe.
class ChildProcess {
 public:
  // Standard error goes to the file `error_log` if one is named, and otherwise to ours.
  static absl::StatusOr<std::unique_ptr<ChildProcess>> Start(
      const std::filesystem::path& program, std::vector<std::string> arguments,
      const std::filesystem::path& error_log = {});

  ChildProcess(pid_t pid, int output) : pid_(pid), output_(output) {}
  ChildProcess(const ChildProcess&) = delete;
  ChildProcess& operator=(const ChildProcess&) = delete;
  ~ChildProcess();

  pid_t pid() const { return pid_; }

  // The next line, without its end. Fails if the output ends or stays silent for `timeout`.
  absl::StatusOr<std::string> ReadLine(absl::Duration timeout) const;

  void Signal(int signal) const;

  // Sends SIGSTOP, and blocks until all its threads have stopped. SIGCONT lets them go on.
  void Freeze() const;

  // Blocks until the program ends. Returns its exit code, or 128 plus the signal that ended it.
  int Wait();

 private:
  pid_t pid_;
  int output_;
  std::optional<int> exit_code_;
};

}  // namespace phasor::test

#endif  // PHASOR_TESTS_PROCESSES_CHILD_PROCESS_H_
