#include "client/cli/interrupt.h"

#include <atomic>
#include <csignal>

namespace phasor::cli {
namespace {

// A signal handler can reach nothing but a static.
std::atomic<int> noted_signal = 0;

}  // namespace

void NoteInterruptions() {
  for (const int number : {SIGINT, SIGTERM, SIGHUP, SIGPIPE}) {
    struct sigaction action = {};
    // Under nohup, for one, the signal is to stay ignored.
    if (sigaction(number, nullptr, &action) != 0 || action.sa_handler == SIG_IGN) continue;
    action.sa_handler = [](int signal) { noted_signal = signal; };
    // One write to a broken pipe can raise SIGPIPE twice.
    action.sa_flags = number == SIGPIPE ? 0 : SA_RESETHAND;
    sigaction(number, &action, nullptr);
  }
}

int Interruption() { return noted_signal; }

}  // namespace phasor::cli
