#include <algorithm>
#include <bit>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "cuda/formula_printer.h"
#include "cuda/kernel_call.h"

namespace phasor::cuda {
namespace {

// Enough to fill any GPU. Not taken from the device, so that sums agree between GPUs.
constexpr int64_t kWantedBlocks = 2048;
constexpr int64_t kMostPrivateBins = 8192;
constexpr int64_t kStateBytes = 16;  // The largest State in phasor/reducers.h.

// The arguments of a kernel::Walk.
struct WalkShape {
  int lanes;
  bool along_reduced;
  int unroll;

  std::string Type() const {
    return absl::StrFormat("kernel::Walk<%d, %d, %d>", lanes, along_reduced, unroll);
  }
};

int ThreadsFor(int64_t count) {
  return static_cast<int>(std::bit_ceil<uint64_t>(std::min<int64_t>(count, kernel::kBlockThreads)));
}

WalkShape ChooseWalk(int64_t kept, int64_t reduced, bool along_reduced, int unroll,
                     int least_lanes) {
  constexpr int kFewEnoughForOneLane = 8;
  if (reduced <= kFewEnoughForOneLane && unroll >= 4)
    return {1, along_reduced, static_cast<int>(reduced)};
  // A lane should have a few rounds of loads, unless that would leave much of the GPU idle.
  const int64_t per_lane = kept >= kWantedBlocks && reduced >= 64 * unroll ? 2 * unroll : unroll;
  int lanes = ThreadsFor(plan::CeilDivide(reduced, per_lane));
  // With rows to spare, fewer lanes spend less of their time joining their states.
  while (lanes > least_lanes && kept * lanes >= 2 * kWantedBlocks * kernel::kBlockThreads)
    lanes /= 2;
  if (!along_reduced)
    lanes = std::min(lanes, kernel::kBlockThreads / std::min(ThreadsFor(kept), 64));
  return {lanes, along_reduced, std::min(unroll, ThreadsFor(reduced))};
}

// The fewest lanes whose loads make up a cache line, beside those of the other kept points.
int LanesForALine(const plan::Reduce& reduce) {
  if (!reduce.reduces_last_axis) return 1;
  return SizeOf(reduce.formula.terms[reduce.value].dtype) > 4 ? kernel::kWarp / 2 : kernel::kWarp;
}

std::string ReducerType(plan::Reduction reduction, plan::DType dtype) {
  if (reduction == plan::Reduction::kSum) {
    if (plan::IsInexact(dtype))
      dtype = IsComplex(dtype) ? plan::DType::kComplex128 : plan::DType::kFloat64;
    return absl::StrCat("reducer::Sum<", TypeName(dtype), ">");
  }
  const char* name = reduction == plan::Reduction::kMin   ? "Min"
                     : reduction == plan::Reduction::kMax ? "Max"
                                                          : "ArgMax";
  return absl::StrCat("reducer::", name, "<", TypeName(dtype), ">");
}

int64_t BlocksPerPart(int64_t kept, const WalkShape& walk) {
  return plan::CeilDivide(kept, kernel::kBlockThreads / walk.lanes);
}

KernelCall JoinParts(const plan::Reduce& reduce, const plan::Plan& plan, const std::string& reducer,
                     const kernel::Arguments& first) {
  const WalkShape walk = ChooseWalk(first.count, first.parts, true, 8, kernel::kWarp);
  const plan::Formula nothing;
  const std::string body = absl::StrFormat(
      "  kernel::Reduce<%1$s, %2$s>(kernel::Partials<%1$s>{arguments}, arguments, output);\n",
      reducer, walk.Type());
  return {
      .source = {FormulaPrinter(nothing, plan, {}, 1, {}, "")
                     .Finish("reduce.cuh", "kernel::kBlockThreads", body, &reduce.output)},
      .blocks = BlocksPerPart(first.count, walk),
      .arguments = {.count = first.count, .reduced = first.parts},
      .operands = {reduce.output},
  };
}

FormulaPrinter PrintValue(const plan::Reduce& reduce, const plan::Plan& plan) {
  const plan::Shape domain = reduce.Domain();
  std::vector<std::string> indices = SplitIndex("kept", reduce.kept);
  for (std::string& index : SplitIndex("reduced", reduce.reduced))
    indices.push_back(std::move(index));
  FormulaPrinter printer(reduce.formula, plan, domain, plan::ElementCount(domain),
                         std::move(indices), "Index kept, Index reduced");
  printer.AddLoad();
  printer.AddValue("Value", reduce.value);
  return printer;
}

}  // namespace

std::vector<KernelCall> GenerateReduce(const plan::Reduce& reduce, const plan::Plan& plan) {
  const int64_t kept = plan::ElementCount(reduce.kept);
  const int64_t reduced = plan::ElementCount(reduce.reduced);
  const bool counts = reduce.reduction == plan::Reduction::kHistogram;
  const WalkShape walk =
      ChooseWalk(kept, reduced, reduce.reduces_last_axis, UnrollFor(reduce.formula, {reduce.value}),
                 counts ? kernel::kBlockThreads : LanesForALine(reduce));
  const int64_t blocks_per_part = BlocksPerPart(kept, walk);
  const int64_t rounds = plan::CeilDivide(reduced, int64_t{walk.lanes} * walk.unroll);
  // The last bound keeps a block's share of a histogram within its 32-bit counts.
  const int64_t parts =
      std::max(std::min(plan::CeilDivide(kWantedBlocks, blocks_per_part), rounds / 4),
               plan::CeilDivide(reduced, int64_t{1} << 31));
  KernelCall call = {
      .blocks = blocks_per_part * parts,
      .arguments = {.count = kept, .reduced = reduced, .parts = parts, .bins = reduce.count},
      .operands = reduce.formula.operands,
  };
  call.operands.push_back(reduce.output);
  const auto finish = [&](const std::string& kernel, const std::string& variant, const char* last) {
    call.source.code = PrintValue(reduce, plan)
                           .Finish("reduce.cuh", "kernel::kBlockThreads",
                                   absl::StrFormat("  kernel::%s<%s%s>(formula, arguments%s);\n",
                                                   kernel, variant, walk.Type(), last),
                                   &reduce.output);
  };

  const plan::DType dtype = reduce.formula.terms[reduce.value].dtype;
  if (reduce.reduction == plan::Reduction::kTopK) {
    finish("Collect", absl::StrCat(TypeName(dtype), ", "), "");
    return {call};
  }
  if (counts) {
    const bool is_private = walk.lanes == kernel::kBlockThreads && reduce.count <= kMostPrivateBins;
    if (is_private)
      call.source.shared_bytes = static_cast<int>(4 * std::bit_ceil<uint64_t>(reduce.count));
    call.scratch_bytes = kept * reduce.count * plan::SizeOf(reduce.output.dtype);
    finish("Histogram", is_private ? "true, " : "false, ", "");
    return {call};
  }
  const std::string reducer = ReducerType(reduce.reduction, dtype);
  finish("Reduce", reducer + ", ", ", output");
  if (parts == 1) return {call};
  call.scratch_bytes = kept * parts * kStateBytes;
  return {call, JoinParts(reduce, plan, reducer, call.arguments)};
}

}  // namespace phasor::cuda
