#include "plan/partition.h"

#include <algorithm>
#include <functional>
#include <iterator>
#include <set>
#include <utility>

#include "absl/container/flat_hash_map.h"

namespace phasor::plan {
namespace {

// Weights are in the units of OpInfo::cost.
constexpr int kLoadWeight = 6;
constexpr int kCheapWeight = 24;       // Up to here, computing again beats storing.
constexpr int kMostHookWeight = 320;   // Around a transform, which has few registers to spare.
constexpr int kMostStepWeight = 1200;  // Bounds a kernel's size and its time to compile.
// A step keeps all the arrays it reads alive, so a long sum of transforms must be cut.
constexpr int kMostTemporaries = 4;
// Below this many elements, another launch costs more than any repeated arithmetic.
constexpr int64_t kSmallSize = 1 << 14;
constexpr int kMostLinks = 4;

class Partitioner {
 public:
  Partitioner(const LegalGraph& graph, const FusionRules& rules)
      : nodes_(graph.nodes),
        rules_(rules),
        placements_(nodes_.size()),
        users_(nodes_.size()),
        loads_(nodes_.size()),
        regions_(nodes_.size()),
        claimed_(nodes_.size()) {
    for (int id = 0; id < std::ssize(nodes_); ++id) {
      for (const int operand : nodes_[id].operands) {
        if (users_[operand].empty() || users_[operand].back() != id) users_[operand].push_back(id);
      }
    }
  }

  std::vector<Placement> Run(const std::vector<int>& outputs, std::optional<int> round_parameter) {
    for (const int output : outputs) placements_[output].stored = true;
    if (round_parameter) MarkRounds(*round_parameter);
    for (int id = 0; id < std::ssize(nodes_); ++id) StoreIfHeavy(id);
    if (rules_.fuse) GroupSiblings(outputs);
    StoreShared();
    for (int id = static_cast<int>(nodes_.size()) - 1; id >= 0; --id) {
      if (nodes_[id].Is<node::Pass>()) GrowChain(id);
    }
    return std::move(placements_);
  }

 private:
  // What it takes to compute one element of a node from stored values.
  struct Load {
    int weight = 0;
    int temporaries = 0;
  };

  void MarkRounds(int round_parameter) {
    for (int id = 0; id < std::ssize(nodes_); ++id) {
      const auto* parameter = nodes_[id].As<node::Parameter>();
      placements_[id].per_round =
          (parameter != nullptr && parameter->first == round_parameter) ||
          std::ranges::any_of(nodes_[id].operands, [&](int a) { return placements_[a].per_round; });
    }
  }

  bool MustStore(int id) const {
    const auto needs_memory = [&](int user) {
      return nodes_[user].Is<node::Dft, node::Kronecker>();
    };
    return nodes_[id]
               .Is<node::Input, node::Bitcast, node::Materialize, node::Stack, node::Dft,
                   node::Kronecker, node::Reduce>() ||
           std::ranges::any_of(users_[id], needs_memory) ||
           (!rules_.fuse && (IsElementwise(nodes_[id]) || nodes_[id].Is<node::Pass>()));
  }

  // Whether some user would compute each element of this node many times.
  bool IsRepeated(int id) const {
    return std::ranges::any_of(users_[id], [&](int user) {
      const int64_t size = nodes_[user].spec.size();
      const bool broadcasts = (IsElementwise(nodes_[user]) || nodes_[user].Is<node::Gather>()) &&
                              size >= std::max(kSmallSize, 3 * nodes_[id].spec.size());
      return broadcasts || placements_[user].per_round != placements_[id].per_round;
    });
  }

  bool FeedsAPass(int id) const {
    return std::ranges::any_of(users_[id], [&](int user) { return nodes_[user].Is<node::Pass>(); });
  }

  bool InMemory(int id) const { return placements_[id].stored || nodes_[id].Is<node::Pass>(); }

  // What a member of a region adds to the load of the region's root. A view stands for all that is
  // beneath it, since that is computed at other indices and shares nothing with the rest.
  Load ShareOf(int member, int root) const {
    const Node& node = nodes_[member];
    if (member != root && InMemory(member)) {
      const bool large = 2 * node.spec.size() > nodes_[root].spec.size();
      return {kLoadWeight, large && !node.Is<node::Input>() ? 1 : 0};
    }
    if (const auto* apply = node.As<node::Apply>()) return {std::max(1, InfoOf(apply->op).cost)};
    return node.Is<node::Check>() ? Load{kLoadWeight} : loads_[member];
  }

  void Weigh(int id) {
    const Node& node = nodes_[id];
    const bool elementwise = IsElementwise(node);
    Load load = {elementwise || node.Is<node::Constant>() ? 0 : 1};
    const auto add = [&](const std::vector<int>& members) {
      for (const int member : members) {
        const Load share = ShareOf(member, id);
        load.weight += share.weight;
        load.temporaries += share.temporaries;
      }
    };
    // A gather computes its source at other places than its indices, so the two share nothing.
    const bool gathers = node.Is<node::Gather>();
    if (gathers) add(regions_[node.operands[0]]);
    std::vector<int> region;
    for (const int operand : absl::MakeConstSpan(node.operands).subspan(gathers ? 1 : 0)) {
      std::vector<int> joined;
      std::ranges::set_union(region, regions_[operand], std::back_inserter(joined));
      region = std::move(joined);
    }
    if (elementwise) region.push_back(id);
    add(region);
    loads_[id] = load;
    if (elementwise) regions_[id] = std::move(region);
  }

  void StoreIfHeavy(int id) {
    bool& stored = placements_[id].stored;
    stored = stored || MustStore(id);
    if (!nodes_[id].Is<node::Stack>()) Weigh(id);
    if (!InMemory(id)) {
      const auto [weight, temporaries] = loads_[id];
      stored = weight > (FeedsAPass(id) ? kMostHookWeight : kMostStepWeight) ||
               temporaries > kMostTemporaries || (weight > kCheapWeight && IsRepeated(id));
    }
    if (stored || regions_[id].empty()) regions_[id] = {id};
    for (const int operand : nodes_[id].operands) {
      if (users_[operand].back() == id) regions_[operand] = std::vector<int>();
    }
  }

  void GroupSiblings(const std::vector<int>& outputs) {
    std::set<int, std::greater<>> ends;
    for (int id : outputs) {
      if (!users_[id].empty()) continue;
      while (IsAlias(nodes_[id]) && users_[nodes_[id].operands[0]].size() == 1)
        id = nodes_[id].operands[0];
      const bool small_stack =
          nodes_[id].Is<node::Stack>() && std::ssize(nodes_[id].operands) <= kMostStackStores;
      if (small_stack || IsElementwise(nodes_[id])) ends.insert(id);
    }
    while (!ends.empty()) {
      const int last = *ends.begin();
      int weight = 0;
      std::erase_if(ends, [&](int id) {
        const bool fits = placements_[id].per_round == placements_[last].per_round &&
                          weight < kMostStepWeight &&
                          MapDomain(nodes_, nodes_[id]) == MapDomain(nodes_, nodes_[last]);
        if (!fits) return false;
        weight += loads_[id].weight + kCheapWeight;
        placements_[id].last_sibling = last;
        return true;
      });
    }
  }

  // Stores what several steps would each compute, and whatever a stored alias stands for.
  void StoreShared() {
    constexpr int kSeveral = -1;
    std::vector<int> step_of(nodes_.size());
    for (int id = static_cast<int>(nodes_.size()) - 1; id >= 0; --id) {
      const std::vector<int>& users = users_[id];
      const bool one_step = !users.empty() && std::ranges::all_of(users, [&](int user) {
        return step_of[user] == step_of[users[0]];
      });
      step_of[id] = one_step ? step_of[users[0]] : kSeveral;
      bool& stored = placements_[id].stored;
      if (!InMemory(id)) stored = step_of[id] == kSeveral && loads_[id].weight > 2 * kCheapWeight;
      if (InMemory(id)) step_of[id] = placements_[id].last_sibling.value_or(id);
      if (stored && IsAlias(nodes_[id])) placements_[nodes_[id].operands[0]].stored = true;
    }
  }

  bool CanFollow(int id, int from) const {
    return !claimed_[id] && placements_[id].per_round == placements_[from].per_round;
  }

  // The one user of `from`, if it only moves or drops elements in a way that a store can undo.
  std::optional<int> NextView(int from) const {
    if (users_[from].size() != 1 || !CanFollow(users_[from][0], from)) return std::nullopt;
    const int id = users_[from][0];
    const auto* slice = nodes_[id].As<node::Slice>();
    // A pass can mirror as it loads, which halves what is stored for it.
    const bool mirrors = nodes_[id].Is<node::Mirror>() && !FeedsAPass(id);
    const bool undoes =
        mirrors || nodes_[id].Is<node::Reshape>() || (slice != nullptr && slice->step == 1);
    return undoes ? std::optional(id) : std::nullopt;
  }

  // The elementwise nodes from `from` up to the first one that all its uses pass through, which
  // comes last. Empty if there is no such way.
  std::vector<int> WayToJunction(int from) const {
    std::vector<int> way;
    std::set<int> pending(users_[from].begin(), users_[from].end());
    while (!pending.empty()) {
      const int id = way.emplace_back(pending.extract(pending.begin()).value());
      if (!CanFollow(id, from) || !IsElementwise(nodes_[id]) ||
          nodes_[id].spec.shape != nodes_[from].spec.shape || loads_[id].weight > kMostHookWeight) {
        break;
      }
      if (pending.empty()) return way;
      if (placements_[id].stored) break;
      pending.insert(users_[id].begin(), users_[id].end());
    }
    return {};
  }

  // The stored end of a later chain that `chain` can run straight into.
  std::optional<int> ChainToJoin(const std::vector<int>& chain) const {
    const int end = chain.back();
    if (placements_[end].stored || users_[end].size() != 1) return std::nullopt;
    const int next = users_[end][0];
    const auto& pass = std::get<node::Pass>(nodes_[chain[0]].action);
    const auto* next_pass = nodes_[next].As<node::Pass>();
    const bool in_place = std::all_of(chain.begin() + 1, chain.end(),
                                      [&](int id) { return IsElementwise(nodes_[id]); });
    if (next_pass == nullptr || !in_place || next_pass->axis != pass.axis ||
        !pass.radices.empty() || !next_pass->radices.empty() ||
        nodes_[next].spec != nodes_[chain[0]].spec) {
      return std::nullopt;
    }
    const int far_end = end_of_chain_.at(next);
    const auto links = std::ranges::count_if(placements_[far_end].chain,
                                             [&](int id) { return nodes_[id].Is<node::Pass>(); });
    return links < kMostLinks ? std::optional(far_end) : std::nullopt;
  }

  // Later passes grow first, so where two meet, the later takes the junction and the earlier is
  // stored for it to read.
  void GrowChain(int pass) {
    std::vector<int> chain = {pass};
    while (!placements_[chain.back()].stored) {
      const std::optional<int> view = NextView(chain.back());
      const std::vector<int> way = view ? std::vector{*view} : WayToJunction(chain.back());
      if (way.empty()) break;
      for (const int id : way) claimed_[id] = true;
      chain.push_back(way.back());
    }
    while (nodes_[chain.back()].Is<node::Reshape>()) chain.pop_back();

    const int end = ChainToJoin(chain).value_or(chain.back());
    Placement& placement = placements_[end];
    placement.stored = true;
    placement.chain.insert(placement.chain.begin(), chain.begin(), chain.end());
    end_of_chain_[pass] = end;
  }

  const std::vector<Node>& nodes_;
  const FusionRules& rules_;
  std::vector<Placement> placements_;
  std::vector<std::vector<int>> users_;
  std::vector<Load> loads_;
  // The nodes that are computed at the same index as each node, sorted, down to loads and views.
  // One may hold kMostStepWeight ids, so each is freed once its last user has been weighed.
  std::vector<std::vector<int>> regions_;
  std::vector<bool> claimed_;
  absl::flat_hash_map<int, int> end_of_chain_;
};

}  // namespace

std::vector<Placement> Partition(const LegalGraph& graph, const FusionRules& rules,
                                 std::optional<int> round_parameter) {
  return Partitioner(graph, rules).Run(graph.outputs, round_parameter);
}

}  // namespace phasor::plan
