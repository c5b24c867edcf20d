// Prints the worst error of each complex function as a Markdown table, and fails if one of ours is
// out of bounds. With a GPU it adds cuda::std and Thrust, and a table of times.
//
// Usage: phasor-accuracy [SAMPLES]

#include <array>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <future>
#include <string>
#include <vector>

#include "absl/strings/numbers.h"
#include "absl/strings/str_format.h"
#include "accuracy/functions.h"
#include "accuracy/gpu.h"
#include "accuracy/trial.h"

namespace phasor::accuracy {
namespace {

constexpr bool kCudaBuild = PHASOR_ACCURACY_CUDA;
constexpr int kDefaultSamples = 1 << 20;
constexpr int kMaxSamples = 1 << 24;
constexpr std::array kLibraries = {Library::kPhasor, Library::kCudaStd, Library::kThrust};

// One function's share of the table, in one precision.
struct Findings {
  std::string cells;
  std::string complaints;

  void Add(const WorstCase& worst) {
    if (worst.ulps > 1e6) {
      cells += " wrong |";
    } else {
      absl::StrAppendFormat(&cells, " %.*f |", worst.ulps < 100 ? 1 : 0, worst.ulps);
    }
  }

  void AddOurs(const WorstCase& worst, const FunctionInfo& info, const std::string& where) {
    Add(worst);
    if (worst.ulps <= info.bound) return;
    absl::StrAppendFormat(&complaints,
                          "%s in %s is off by %.2f ulp at z = (%a, %a), w = (%a, %a)\n",
                          std::string(info.name), where, worst.ulps, worst.z.real(), worst.z.imag(),
                          worst.w.real(), worst.w.imag());
  }
};

template <typename T>
Findings Measure(const FunctionInfo& info, int samples, bool gpu) {
  const std::string type = sizeof(T) == sizeof(float) ? "float" : "double";
  const Trial<T> trial(info.function, samples);
  Findings findings;
  findings.AddOurs(trial.Judge(trial.RunOnCpu()), info, type + " on the CPU");
  if constexpr (kCudaBuild) {
    if (!gpu) return findings;
    for (const Library library : kLibraries) {
      const std::vector<Complex<T>> results = RunOnGpu(library, info.function, trial.samples());
      if (results.empty()) {
        findings.cells += " none |";
      } else if (library == Library::kPhasor) {
        findings.AddOurs(trial.Judge(results), info, type + " on the GPU");
      } else {
        findings.Add(trial.Judge(results));
      }
    }
  }
  return findings;
}

// Returns a line for each result of ours that is out of bounds.
std::string PrintErrors(int samples, bool gpu) {
  std::vector<std::future<Findings>> rows;
  rows.reserve(std::size(kFunctions));
  for (const FunctionInfo& info : kFunctions) {
    rows.push_back(std::async(std::launch::async, [=] {
      const Findings single = Measure<float>(info, samples, gpu);
      const Findings wide = Measure<double>(info, samples, gpu);
      return Findings{"| `" + std::string(info.name) + "` |" + single.cells + wide.cells,
                      single.complaints + wide.complaints};
    }));
  }
  std::puts(
      gpu ? "| Function | float: CPU | GPU | cuda::std | Thrust "
            "| double: CPU | GPU | cuda::std | Thrust |\n|---|--:|--:|--:|--:|--:|--:|--:|--:|"
          : "| Function | float: CPU | double: CPU |\n|---|--:|--:|");
  std::string complaints;
  for (std::future<Findings>& row : rows) {
    const Findings findings = row.get();
    std::puts(findings.cells.c_str());
    complaints += findings.complaints;
  }
  return complaints;
}

void PrintTimes() {
  if constexpr (kCudaBuild) {
    std::puts("\n| ms for 2^26 complex64 | Phasor | cuda::std | Thrust |\n|---|--:|--:|--:|");
    for (const FunctionInfo& info : kFunctions) {
      absl::PrintF("| `%s` |", std::string(info.name));
      for (const Library library : kLibraries) {
        const double ms = TimeOnGpu(library, info.function);
        absl::PrintF(" %s |", std::isnan(ms) ? "none" : absl::StrFormat("%.3f", ms));
      }
      std::puts("");
    }
  }
}

int Main(int argc, char** argv) {
  int samples = kDefaultSamples;
  if (argc > 2 || (argc == 2 && !absl::SimpleAtoi(argv[1], &samples)) || samples < 1 ||
      samples > kMaxSamples) {
    absl::FPrintF(stderr, "usage: phasor-accuracy [SAMPLES], with 1 to %d samples\n", kMaxSamples);
    return EXIT_FAILURE;
  }
  bool gpu = false;
  if constexpr (kCudaBuild) gpu = HasGpu();
  const std::string complaints = PrintErrors(samples, gpu);
  if (gpu) PrintTimes();
  absl::FPrintF(stderr, "%s", complaints);
  return complaints.empty() ? EXIT_SUCCESS : EXIT_FAILURE;
}

}  // namespace
}  // namespace phasor::accuracy

int main(int argc, char** argv) { return phasor::accuracy::Main(argc, argv); }
