#ifndef PHASOR_BENCH_SERVING_COMMANDS_H_
#define PHASOR_BENCH_SERVING_COMMANDS_H_

#include "bench/report.h"

namespace CLI {  // NOLINT(readability-identifier-naming)
class App;
}  // namespace CLI

namespace phasor::bench {

// Adds `serving` and `load`, which fill `report` as `app` is parsed.
void AddServingCommands(CLI::App& app, Report& report);

}  // namespace phasor::bench

#endif  // PHASOR_BENCH_SERVING_COMMANDS_H_
