#include "processes/child_process.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>

namespace phasor::test {

std::filesystem::path ProgramBesideThis(const std::string& name) {
  std::error_code ignored;
  return std::filesystem::read_symlink("/proc/self/exe", ignored).replace_filename(name);
}

absl::StatusOr<std::unique_ptr<ChildProcess>> ChildProcess::Start(
    const std::filesystem::path& program, std::vector<std::string> arguments,
    const std::filesystem::path& error_log) {
  if (access(program.c_str(), X_OK) != 0) {
    return absl::ErrnoToStatus(errno, "cannot run " + program.string());
  }
  arguments.insert(arguments.begin(), program);
  std::vector<char*> argv(arguments.size() + 1);
  for (size_t i = 0; i < arguments.size(); ++i) argv[i] = arguments[i].data();
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) return absl::ErrnoToStatus(errno, "cannot make a pipe");

  // Not posix_spawn, which cannot ask for the child to die with a parent that crashes.
  const pid_t pid = fork();
  if (pid == 0) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    dup2(ends[1], STDOUT_FILENO);
    if (!error_log.empty()) dup2(creat(error_log.c_str(), S_IRUSR | S_IWUSR), STDERR_FILENO);
    execv(argv[0], argv.data());
    _exit(127);
  }
  close(ends[1]);
  if (pid > 0) return std::make_unique<ChildProcess>(pid, ends[0]);
  close(ends[0]);
  return absl::ResourceExhaustedError("cannot fork");
}

ChildProcess::~ChildProcess() {
  Signal(SIGKILL);
  Wait();
  close(output_);
}

absl::StatusOr<std::string> ChildProcess::ReadLine(absl::Duration timeout) const {
  std::string line;
  for (char next = 0;; line.push_back(next)) {
    pollfd readable = {.fd = output_, .events = POLLIN};
    if (poll(&readable, 1, static_cast<int>(absl::ToInt64Milliseconds(timeout))) == 0) {
      return absl::DeadlineExceededError("the program printed nothing in time");
    }
    if (read(output_, &next, 1) != 1) return absl::AbortedError("the program ended");
    if (next == '\n') return line;
  }
}

void ChildProcess::Signal(int signal) const {
  if (!exit_code_) kill(pid_, signal);
}

void ChildProcess::Freeze() const {
  if (exit_code_) return;
  Signal(SIGSTOP);
  siginfo_t ignored;
  TEMP_FAILURE_RETRY(waitid(P_PID, pid_, &ignored, WSTOPPED | WEXITED | WNOWAIT));
}

int ChildProcess::Wait() {
  if (exit_code_) return *exit_code_;
  int status = 0;
  TEMP_FAILURE_RETRY(waitpid(pid_, &status, 0));
  return exit_code_.emplace(WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status));
}

}  // namespace phasor::test
