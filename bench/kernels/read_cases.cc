#include <fstream>
#include <nlohmann/json.hpp>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "base/status_macros.h"
#include "bench/kernels/case.h"
#include "ops/dtype.h"

namespace phasor::bench {
namespace {

absl::StatusOr<Case> ToCase(const nlohmann::json& entry) {
  Case result = {entry.at("name"), entry.at("call")};
  if (entry.contains("target")) result.target = entry["target"].get<double>();
  for (const nlohmann::json& input : entry.at("inputs")) {
    const std::string name = input.at("dtype");
    v1::DType parsed = v1::DTYPE_UNSPECIFIED;
    v1::DType_Parse(absl::AsciiStrToUpper(name), &parsed);
    const std::optional<plan::DType> dtype = ops::FromProto(parsed);
    if (!dtype) return absl::InvalidArgumentError(absl::StrCat("there is no dtype ", name));
    const std::vector<int64_t> shape = input.at("shape");
    result.inputs.push_back({input.value("name", ""),
                             {*dtype, {shape.begin(), shape.end()}},
                             input.value("unit", false)});
  }
  return result;
}

}  // namespace

absl::StatusOr<std::vector<Case>> ReadCases(const std::string& path) try {
  std::vector<Case> cases;
  for (const nlohmann::json& entry : nlohmann::json::parse(std::ifstream(path))) {
    PHASOR_ASSIGN_OR_RETURN(cases.emplace_back(), ToCase(entry));
  }
  return cases;
} catch (const nlohmann::json::exception& error) {
  return absl::InvalidArgumentError(error.what());
}

}  // namespace phasor::bench
