#ifndef PHASOR_CLIENT_CLI_PROGRESS_BAR_H_
#define PHASOR_CLIENT_CLI_PROGRESS_BAR_H_

#include "absl/time/time.h"

namespace phasor::cli {

// A bar on standard error, if that is a terminal, which is wiped on destruction. Not thread-safe.
class ProgressBar {
 public:
  ProgressBar();
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar();

  // `done` runs from 0 to 1.
  void Show(double done);

 private:
  const bool on_terminal_;
  const absl::Time start_;
  int percent_ = -1;  // As last drawn.
};

}  // namespace phasor::cli

#endif  // PHASOR_CLIENT_CLI_PROGRESS_BAR_H_
