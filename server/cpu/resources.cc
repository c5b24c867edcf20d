#include "cpu/resources.h"

#include <oneapi/tbb/info.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <optional>
#include <vector>

#include "absl/algorithm/container.h"
#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_split.h"
#include "plan/array_spec.h"

namespace phasor::cpu {
namespace {

using Path = std::filesystem::path;

// What follows `key` on the first line that starts with it.
std::string ReadField(const Path& file, const std::string& key) {
  std::ifstream stream(file);
  for (std::string line; std::getline(stream, line);) {
    if (line.starts_with(key)) return line.substr(key.size());
  }
  return "";
}

// Nothing if the file or key is missing, or the word is "max" or -1, which mean no limit.
std::optional<int64_t> ReadNumber(const Path& file, const std::string& key = "", size_t word = 0) {
  const std::vector<std::string> words =
      absl::StrSplit(ReadField(file, key), ' ', absl::SkipEmpty());
  int64_t number = 0;
  if (word >= words.size() || !absl::SimpleAtoi(words[word], &number) || number < 0) return {};
  return number;
}

// The folders that may hold limits on `controller`. A container often sees its own group at the
// top of the mount, under a path that does not exist there; the ancestors cover that too.
std::vector<Path> GroupFolders(const Path& root, const std::string& controller) {
  std::vector<Path> folders;
  std::ifstream stream(root / "proc/self/cgroup");
  for (std::string line; std::getline(stream, line);) {
    const std::vector<std::string> fields = absl::StrSplit(line, absl::MaxSplits(':', 2));
    if (fields.size() != 3) continue;
    const bool unified = fields[1].empty();
    const std::vector<std::string> controllers = absl::StrSplit(fields[1], ',');
    if (!unified && !absl::c_linear_search(controllers, controller)) continue;
    folders.push_back(root / "sys/fs/cgroup" / (unified ? "" : controller));
    for (const Path& part : Path(fields[2]).relative_path()) {
      folders.push_back(folders.back() / part);
    }
  }
  return folders;
}

struct MemoryFiles {
  const char* limit;
  const char* usage;
  const char* inactive_cache;  // Keys of memory.stat.
  const char* active_cache;
};

constexpr MemoryFiles kMemoryFiles[] = {
    {"memory.max", "memory.current", "inactive_file ", "active_file "},
    {"memory.limit_in_bytes", "memory.usage_in_bytes", "total_inactive_file ",
     "total_active_file "},
};

}  // namespace

int64_t FreeMemory(const Path& root) {
  const std::optional<int64_t> kibibytes = ReadNumber(root / "proc/meminfo", "MemAvailable:");
  int64_t free = kibibytes ? *kibibytes * 1024 : sysconf(_SC_AVPHYS_PAGES) * sysconf(_SC_PAGESIZE);
  for (const Path& folder : GroupFolders(root, "memory")) {
    for (const MemoryFiles& files : kMemoryFiles) {
      const std::optional<int64_t> limit = ReadNumber(folder / files.limit);
      if (!limit) continue;
      const int64_t used = ReadNumber(folder / files.usage).value_or(0) -
                           ReadNumber(folder / "memory.stat", files.inactive_cache).value_or(0) -
                           ReadNumber(folder / "memory.stat", files.active_cache).value_or(0);
      free = std::min(free, *limit - std::clamp<int64_t>(used, 0, *limit));
    }
  }
  return free;
}

int CoresWithinQuota(int cores, const Path& root) {
  const auto limit = [&](std::optional<int64_t> quota, std::optional<int64_t> period) {
    if (!quota || period.value_or(0) == 0) return;
    cores = static_cast<int>(std::clamp<int64_t>(plan::CeilDivide(*quota, *period), 1, cores));
  };
  for (const Path& folder : GroupFolders(root, "cpu")) {
    limit(ReadNumber(folder / "cpu.max"), ReadNumber(folder / "cpu.max", "", 1));
    limit(ReadNumber(folder / "cpu.cfs_quota_us"), ReadNumber(folder / "cpu.cfs_period_us"));
  }
  return cores;
}

int AllowedCores() { return tbb::info::default_concurrency(); }

std::string ProcessorName(const Path& root) {
  const std::string name = ReadField(root / "proc/cpuinfo", "model name\t:");
  return name.empty() ? "CPU" : std::string(absl::StripAsciiWhitespace(name));
}

}  // namespace phasor::cpu
