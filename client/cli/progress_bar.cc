#include "client/cli/progress_bar.h"

#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <string>

#include "absl/strings/str_format.h"
#include "absl/time/clock.h"

namespace phasor::cli {
namespace {

constexpr int kBarWidth = 40;
constexpr char kWipeLine[] = "\r\033[K";

}  // namespace

ProgressBar::ProgressBar() : on_terminal_(isatty(STDERR_FILENO) == 1), start_(absl::Now()) {}

ProgressBar::~ProgressBar() {
  if (percent_ >= 0) std::fputs(kWipeLine, stderr);
}

void ProgressBar::Show(double done) {
  const int percent = std::clamp(static_cast<int>(done * 100), 0, 100);
  if (!on_terminal_ || percent == percent_) return;
  percent_ = percent;
  absl::FPrintF(stderr, "%s[%-*s] %3d%%", kWipeLine, kBarWidth,
                std::string(percent * kBarWidth / 100, '#'), percent);
  if (percent == 0) return;
  const absl::Duration left = (absl::Now() - start_) * (1 - done) / done;
  absl::FPrintF(stderr, ", %s left", absl::FormatDuration(absl::Ceil(left, absl::Seconds(1))));
}

}  // namespace phasor::cli
