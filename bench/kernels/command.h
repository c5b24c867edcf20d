#ifndef PHASOR_BENCH_KERNELS_COMMAND_H_
#define PHASOR_BENCH_KERNELS_COMMAND_H_

#include <string>

#include "bench/report.h"

namespace phasor::bench {

struct KernelOptions {
  std::string backend = "auto";
  std::string cases;   // A file for ReadCases; by default, the cases that have targets.
  std::string peers;   // The saved output of a peers' script: "CASE  route ms | route ms".
  std::string filter;  // A regular expression that a case's name must contain.
  int steps = 0;       // How many of each plan's steps to also time alone.
};

// Times lowered plans in this process, each beside its fastest peer and one pass over its data.
void TimeKernels(const KernelOptions& options, Report& report);

}  // namespace phasor::bench

#endif  // PHASOR_BENCH_KERNELS_COMMAND_H_
