#include "plan/fuse.h"

#include <algorithm>
#include <bit>
#include <map>
#include <utility>

#include "plan/allocate.h"
#include "plan/inliner.h"
#include "plan/legalize.h"
#include "plan/partition.h"
#include "plan/tidy.h"

namespace phasor::plan {
namespace {

int64_t WorkOf(const Formula& formula, int64_t points) {
  constexpr int kAdditionsPerByte = 4;
  int64_t bytes = 0;
  int64_t additions = 0;
  for (const Term& term : formula.terms) {
    if (term.kind == Term::Kind::kLoad) bytes += SizeOf(term.dtype);
    if (term.kind == Term::Kind::kApply) additions += InfoOf(term.op).cost;
  }
  for (const Store& store : formula.stores) bytes += SizeOf(formula.operands[store.operand].dtype);
  return points * std::max({bytes, additions / kAdditionsPerByte, int64_t{1}});
}

// Writes the steps of a partitioned graph, in its order.
class StepWriter {
 public:
  StepWriter(const Graph& graph, const FusionRules& rules)
      : legal_(Legalize(graph, rules)),
        placements_(
            Partition(legal_, rules,
                      graph.rounds() ? std::optional(graph.rounds()->parameter) : std::nullopt)),
        in_rounds_(graph.rounds().has_value()) {
    storage_.buffer_of_node.resize(legal_.nodes.size());
    storage_.parameters =
        AddBuffer(Buffer::Role::kParameters, 0, 8 * std::ssize(graph.parameters()));
    storage_.faults = AddBuffer(Buffer::Role::kFaults, 0, int64_t{16} * graph.check_count());
  }

  Plan Write() && {
    for (const bool per_round : {false, true}) {
      if (per_round && in_rounds_) plan_.first_round_step = static_cast<int>(plan_.steps.size());
      for (int id = 0; id < std::ssize(legal_.nodes); ++id) {
        if (placements_[id].stored && placements_[id].per_round == per_round) Compute(id);
      }
    }
    for (int output = 0; output < std::ssize(legal_.outputs); ++output) Deliver(output);
    AllocateWorkspace(plan_);
    return std::move(plan_);
  }

 private:
  // What a Map writes: a node, or some parts of a stack, or a copy of a node that is stored.
  struct Target {
    int node = 0;
    int buffer = 0;
    int first_part = 0;
    bool copy = false;
  };

  int AddBuffer(Buffer::Role role, int index, int64_t bytes) {
    plan_.buffers.push_back({role, index, bytes});
    return static_cast<int>(plan_.buffers.size()) - 1;
  }

  Operand Stored(int id) const {
    return {storage_.buffer_of_node[id].value(), legal_.nodes[id].spec.dtype};
  }

  void Compute(int id) {
    const Node& node = legal_.nodes[id];
    if (const auto* input = node.As<node::Input>()) {
      storage_.buffer_of_node[id] =
          AddBuffer(Buffer::Role::kInput, input->index, node.spec.bytes());
    } else if (IsAlias(node)) {
      storage_.buffer_of_node[id] = Stored(node.operands[0]).buffer;
    } else {
      const int buffer = AddBuffer(Buffer::Role::kWorkspace, 0, node.spec.bytes());
      AddSteps(id, buffer);
      storage_.buffer_of_node[id] = buffer;
    }
    if (const auto siblings = waiting_.extract(id)) AddMap(siblings.mapped());
  }

  void AddSteps(int id, int buffer) {
    const Node& node = legal_.nodes[id];
    const Placement& placement = placements_[id];
    if (!placement.chain.empty()) {
      AddFusedTransform(placement.chain, buffer);
    } else if (node.Is<node::Dft, node::Kronecker>()) {
      AddTransform(node, buffer);
    } else if (node.Is<node::Reduce>()) {
      AddReduce(node, buffer);
    } else if (placement.last_sibling) {
      waiting_[*placement.last_sibling].push_back({id, buffer});
    } else {
      const int parts = node.Is<node::Stack>() ? static_cast<int>(node.operands.size()) : 1;
      for (int first = 0; first < parts; first += kMostStackStores) AddMap({{id, buffer, first}});
    }
  }

  // A value's own buffer becomes the output, unless it has another role or is written only once.
  void Deliver(int output) {
    const int id = legal_.outputs[output];
    Buffer& buffer = plan_.buffers[Stored(id).buffer];
    if (buffer.role == Buffer::Role::kWorkspace && placements_[id].per_round == in_rounds_) {
      buffer.role = Buffer::Role::kOutput;
      buffer.index = output;
    } else {
      AddMap({{.node = id,
               .buffer = AddBuffer(Buffer::Role::kOutput, output, legal_.nodes[id].spec.bytes()),
               .copy = true}});
    }
  }

  // Requires targets with one domain.
  void AddMap(const std::vector<Target>& targets) {
    const Node& first = legal_.nodes[targets[0].node];
    Shape domain = targets[0].copy ? first.spec.shape : MapDomain(legal_.nodes, first);
    if (ElementCount(domain) == 0) return;
    FormulaBuilder builder(domain);
    Inliner inliner(legal_.nodes, storage_, builder);
    const Inliner::Element element = {builder.Point()};
    for (const auto& [id, buffer, first_part, copy] : targets) {
      const Node& node = legal_.nodes[id];
      const auto* stack = node.As<node::Stack>();
      if (copy || stack == nullptr) {
        const int value = copy ? inliner.ValueOf(id, element) : inliner.Compute(node, element);
        inliner.StoreThrough({id}, element, value, buffer);
        continue;
      }
      const int end =
          std::min(first_part + kMostStackStores, static_cast<int>(node.operands.size()));
      for (int part = first_part; part < end; ++part) {
        Inliner::Element place = element;
        place.index.insert(place.index.begin() + stack->axis, builder.Integer(part));
        inliner.StoreThrough({id}, place, inliner.ValueOf(node.operands[part], element), buffer);
      }
    }
    Formula formula = builder.formula();
    Tidy(formula, {&domain}, {});
    if (domain.empty()) domain = {1};
    const int64_t work = WorkOf(formula, ElementCount(domain));
    plan_.steps.push_back({Map{std::move(domain), std::move(formula)}, work});
  }

  void AddReduce(const Node& node, int buffer) {
    const auto& [reduction, axes] = *node.As<node::Reduce>();
    const Shape& shape = legal_.nodes[node.operands[0]].spec.shape;
    Reduce reduce = {.reduction = reduction, .output = {buffer, node.spec.dtype}};
    Axes places;
    for (int axis = 0; axis < std::ssize(shape); ++axis) {
      const bool reduced = std::ranges::binary_search(axes, axis);
      Shape& group = reduced ? reduce.reduced : reduce.kept;
      places.push_back(static_cast<int>(group.size() + (reduced ? shape.size() - axes.size() : 0)));
      group.push_back(shape[axis]);
      if (shape[axis] > 1) reduce.reduces_last_axis = reduced;
    }
    reduce.count = node.spec.size() / ElementCount(reduce.kept);

    const Shape domain = reduce.Domain();
    FormulaBuilder builder(domain);
    const Index point = builder.Point();
    Index index;
    for (const int place : places) index.push_back(point[place]);
    reduce.value = Inliner(legal_.nodes, storage_, builder).ValueOf(node.operands[0], {index});
    reduce.formula = builder.formula();
    Tidy(reduce.formula, {&reduce.kept, &reduce.reduced}, {&reduce.value});
    const int64_t work = WorkOf(reduce.formula, ElementCount(domain));
    plan_.steps.push_back({std::move(reduce), work});
  }

  void AddTransform(const Node& node, int buffer) {
    const ArraySpec& input = legal_.nodes[node.operands[0]].spec;
    Transform transform = {.shape = IsComplex(node.spec.dtype) ? input.shape : node.spec.shape,
                           .input = Stored(node.operands[0]),
                           .output = {buffer, node.spec.dtype}};
    if (const auto* dft = node.As<node::Dft>()) {
      transform.axes = dft->axes;
      transform.kind = dft->kind;
      transform.direction = dft->direction;
    } else {
      transform.axes = {static_cast<int>(input.shape.size()) - 1};
      transform.radices = node.As<node::Kronecker>()->radices;
      transform.direction = node.As<node::Kronecker>()->direction;
    }
    // A library takes about a pass over memory for every twelve bits of the transform's size.
    uint64_t size = 1;
    for (const int axis : transform.axes) size *= transform.shape[axis];
    const int64_t passes = 1 + static_cast<int64_t>(std::bit_width(size)) / 12;
    plan_.steps.push_back({std::move(transform), passes * (input.bytes() + node.spec.bytes())});
  }

  void AddFusedTransform(absl::Span<const int> chain, int buffer) {
    const ArraySpec& spec = legal_.nodes[chain[0]].spec;
    const node::Pass& first = *legal_.nodes[chain[0]].As<node::Pass>();
    FormulaBuilder builder(spec.shape);
    Inliner inliner(legal_.nodes, storage_, builder);
    const Inliner::Element element = {builder.Point()};
    FusedTransform fused = {.radices = first.radices};
    size_t last_pass = 0;
    int carried = kNoTerm;
    for (size_t place = 0; place < chain.size(); ++place) {
      const Node& node = legal_.nodes[chain[place]];
      const auto* pass = node.As<node::Pass>();
      if (pass == nullptr) continue;
      carried = builder.Carried(static_cast<int>(fused.links.size()), spec.dtype);
      fused.links.push_back({inliner.ValueOf(node.operands[0], element), pass->direction});
      inliner.Bind(chain[place], carried);
      last_pass = place;
    }
    inliner.StoreThrough(chain.subspan(last_pass), element, carried, buffer);

    fused.formula = builder.formula();
    Shape outer(spec.shape.begin(), spec.shape.begin() + first.axis);
    Shape along = {spec.shape[first.axis]};
    Shape inner(spec.shape.begin() + first.axis + 1, spec.shape.end());
    std::vector<int*> inputs;
    for (FusedTransform::Link& link : fused.links) inputs.push_back(&link.input);
    Tidy(fused.formula, {&outer, &along, &inner}, inputs);
    fused.axis = static_cast<int>(outer.size());
    fused.domain = std::move(outer);
    fused.domain.push_back(along[0]);
    fused.domain.insert(fused.domain.end(), inner.begin(), inner.end());
    const int64_t work = WorkOf(fused.formula, spec.size());
    plan_.steps.push_back({std::move(fused), work});
  }

  LegalGraph legal_;
  std::vector<Placement> placements_;
  bool in_rounds_;
  Storage storage_;
  std::map<int, std::vector<Target>> waiting_;  // By their last sibling.
  Plan plan_;
};

}  // namespace

Plan Fuse(const Graph& graph, const FusionRules& rules) { return StepWriter(graph, rules).Write(); }

}  // namespace phasor::plan
