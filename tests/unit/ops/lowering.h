#ifndef PHASOR_TESTS_UNIT_OPS_LOWERING_H_
#define PHASOR_TESTS_UNIT_OPS_LOWERING_H_

#include <algorithm>
#include <string>
#include <vector>

#include "google/protobuf/text_format.h"
#include "gtest/gtest.h"
#include "ops/lower.h"
#include "plan/fuse.h"

namespace phasor::ops {

struct InputSpec {
  plan::DType dtype;
  plan::Shape shape;
  std::string name;
};

inline absl::StatusOr<plan::Graph> LowerWith(v1::Call call, const std::vector<InputSpec>& inputs,
                                             const Limits& limits = {}) {
  std::vector<plan::ArraySpec> specs;
  for (const InputSpec& input : inputs) {
    call.add_inputs()->set_name(input.name);
    specs.push_back({input.dtype, input.shape});
  }
  return Lower(call, specs, limits);
}

inline v1::Call ParseCall(const std::string& text) {
  v1::Call call;
  EXPECT_TRUE(google::protobuf::TextFormat::ParseFromString(text, &call)) << text;
  return call;
}

// Whether each function in the graph has operands of the types that its signature asks for.
inline bool IsWellTyped(const plan::Graph& graph) {
  return std::ranges::all_of(graph.nodes(), [&](const plan::Node& node) {
    const auto* apply = node.As<plan::node::Apply>();
    if (apply == nullptr) return true;
    const plan::OpInfo& info = plan::InfoOf(apply->op);
    const auto type = [&](int i) { return graph.nodes()[node.operands[i]].spec.dtype; };
    if (node.operands.size() != info.arity) return false;
    if (info.signature == plan::Signature::kChoice) {
      return type(0) == plan::DType::kBool && type(1) == type(2);
    }
    const bool by_real = info.signature == plan::Signature::kByReal;
    return info.Takes(type(0)) &&
           type(info.arity - 1) == (by_real ? plan::RealOf(type(0)) : type(0));
  });
}

// Any request at all is either refused with a short, printable reason, or can be planned.
inline testing::AssertionResult IsRefusedOrSound(const absl::StatusOr<plan::Graph>& graph) {
  if (!graph.ok()) {
    const auto message = graph.status().message();
    const bool printable =
        std::ranges::all_of(message, [](char c) { return c == '\n' || (c >= ' ' && c <= '~'); });
    const bool refused =
        absl::IsInvalidArgument(graph.status()) || absl::IsResourceExhausted(graph.status());
    return testing::AssertionResult(refused && printable && message.size() < 2048)
           << graph.status();
  }
  if (!IsWellTyped(*graph)) return testing::AssertionFailure() << "the graph is ill-typed";
  for (const plan::FusionRules& rules :
       {plan::FusionRules(), {.simple_transforms_only = true, .tile_bytes = 64 << 10}}) {
    if (plan::Fuse(*graph, rules).workspace_bytes < 0) {
      return testing::AssertionFailure() << "the size of the workspace overflows";
    }
  }
  return testing::AssertionSuccess();
}

}  // namespace phasor::ops

#endif  // PHASOR_TESTS_UNIT_OPS_LOWERING_H_
