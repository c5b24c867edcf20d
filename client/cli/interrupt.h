#ifndef PHASOR_CLIENT_CLI_INTERRUPT_H_
#define PHASOR_CLIENT_CLI_INTERRUPT_H_

namespace phasor::cli {

// From now on the first SIGINT, SIGTERM or SIGHUP is only noted, so that the call can be cancelled
// and no draft of a file or array on the worker is left behind. A second one ends the process.
// SIGPIPE is always only noted, and the write fails.
void NoteInterruptions();

// The signal that was noted, or 0. Thread-safe.
int Interruption();

}  // namespace phasor::cli

#endif  // PHASOR_CLIENT_CLI_INTERRUPT_H_
