#include "bench/serving/plain_service.h"

#include <cstdio>
#include <fstream>

namespace phasor::bench {

PlainService PlainService::Read(const std::string& path) {
  PlainService plain;
  std::ifstream file(path);
  for (std::string line; std::getline(file, line);) {
    int columns = 0;
    int processes = 0;
    int threads = 0;
    Summary summary;
    if (std::sscanf(line.c_str(), "fft %*d x %d callers %d x %d %lf req/s p50 %lf us", &columns,
                    &processes, &threads, &summary.calls_per_second, &summary.p50) != 5) {
      continue;
    }
    if (columns == 1024 && processes == 1 && threads == 1) plain.lone = summary;
    if (columns == 1024 && processes == 8) plain.crowd = summary;
    if (columns == 2048) plain.large = summary;
  }
  return plain;
}

}  // namespace phasor::bench
