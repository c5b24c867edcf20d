#include "plan/legalize.h"

#include <algorithm>
#include <utility>

#include "plan/needed.h"
#include "plan/transform_rewriter.h"

namespace phasor::plan {
namespace {

LegalGraph KeepLiveNodes(std::vector<Node> nodes, const std::vector<int>& outputs) {
  const std::vector<bool> live = NeededBy(nodes, outputs, &Node::operands);
  LegalGraph result;
  std::vector<int> renamed(nodes.size());
  for (size_t id = 0; id < nodes.size(); ++id) {
    if (!live[id]) continue;
    for (int& operand : nodes[id].operands) operand = renamed[operand];
    renamed[id] = static_cast<int>(result.nodes.size());
    result.nodes.push_back(std::move(nodes[id]));
  }
  for (const int output : outputs) result.outputs.push_back(renamed[output]);
  return result;
}

}  // namespace

LegalGraph Legalize(const Graph& graph, const FusionRules& rules) {
  std::vector<bool> has_users(graph.nodes().size());
  for (const Node& node : graph.nodes()) {
    for (const int operand : node.operands) has_users[operand] = true;
  }

  Graph legal;
  TransformRewriter rewriter(rules);
  std::vector<int> renamed;
  for (Node node : graph.nodes()) {
    for (int& operand : node.operands) operand = renamed[operand];
    Value value;
    if (node.spec.size() == 0) {
      value = legal.Zeros(node.spec);
    } else if (node.Is<node::Dft, node::RealToFullDft, node::Kronecker>()) {
      const Value input(legal, node.operands[0]);
      const bool alone = input.node().Is<node::Input>() && !has_users[renamed.size()];
      value = rewriter.Rewrite(node, input, alone);
    } else {
      value = legal.Add(std::move(node));
    }
    renamed.push_back(value.id());
  }

  std::vector<int> outputs;
  for (const Graph::Output& output : graph.outputs()) outputs.push_back(renamed[output.node]);
  return KeepLiveNodes(legal.nodes(), outputs);
}

}  // namespace phasor::plan
