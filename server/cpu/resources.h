#ifndef PHASOR_CPU_RESOURCES_H_
#define PHASOR_CPU_RESOURCES_H_

#include <cstdint>
#include <filesystem>
#include <string>

// What this process may use of its machine, under the limits of its control groups (v1 or v2) and
// of all their ancestors. `root` is where /proc and /sys are found.
namespace phasor::cpu {

// Counts page cache that can be dropped as free.
int64_t FreeMemory(const std::filesystem::path& root = "/");

// `cores`, or fewer if a CPU quota allows no more; at least 1.
int CoresWithinQuota(int cores, const std::filesystem::path& root = "/");

// The cores in this process's affinity mask.
int AllowedCores();

std::string ProcessorName(const std::filesystem::path& root = "/");

}  // namespace phasor::cpu

#endif  // PHASOR_CPU_RESOURCES_H_
