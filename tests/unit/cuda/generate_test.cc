// Generated kernels compile, and fit their GPU. Needs none.
#include <set>

#include "cuda/compiler.h"
#include "cuda/kernel_call.h"
#include "cuda/tile_layout.h"
#include "support/status_matchers.h"
#include "unit/ops/lowering.h"

namespace phasor::cuda {
namespace {

using plan::DType;

struct Gpu {
  int capability;
  int64_t shared_bytes;
};

constexpr Gpu kTuring = {75, 64 << 10};
constexpr Gpu kHopper = {90, 227 << 10};

std::vector<KernelCall> KernelsOf(const std::string& call,
                                  const std::vector<ops::InputSpec>& inputs, Gpu gpu) {
  const plan::Plan plan =
      plan::Fuse(ops::LowerWith(ops::ParseCall(call), inputs).value(), RulesFor(gpu.shared_bytes));
  std::vector<KernelCall> calls;
  for (const plan::Step& step : plan.steps) {
    std::visit(plan::Overloaded{
                   [&](const plan::Map& map) { calls.push_back(GenerateMap(map, plan)); },
                   [&](const plan::Reduce& reduce) {
                     std::ranges::move(GenerateReduce(reduce, plan), std::back_inserter(calls));
                   },
                   [&](const plan::FusedTransform& transform) {
                     calls.push_back(GenerateTransform(transform, plan, gpu.shared_bytes));
                   },
                   [](const plan::Transform&) {}},
               step.primitive);
  }
  return calls;
}

void ExpectToCompile(const std::string& call, const std::vector<ops::InputSpec>& inputs, Gpu gpu) {
  std::set<std::string> sources;
  for (const KernelCall& kernel : KernelsOf(call, inputs, gpu)) sources.insert(kernel.source.code);
  EXPECT_FALSE(sources.empty()) << call;
  for (const std::string& source : sources) {
    EXPECT_THAT(CompileKernel(source, gpu.capability).status(), test::IsOk()) << source;
  }
}

TEST(GenerateTest, EachKindOfKernelCompiles) {
  const ops::InputSpec x = {DType::kFloat32, {300, 5000}, "x"};
  for (const std::string step :
       {"evaluate { formula: 'where(x < 0, asinh(1j * x), x**x)' }", "transpose {}",
        "reduce { kind: ARGMAX }", "reduce { kind: MEAN axes: 0 }", "top_k { k: 3 }",
        "histogram { bins: 9 high: 1 }"}) {
    ExpectToCompile("program { steps { inputs: 'x' " + step + " } }", {x}, kTuring);
  }
  ExpectToCompile("matrix2 { operation: INVERSE }", {{DType::kComplex64, {99, 2, 2}}}, kHopper);
  ExpectToCompile("chrestenson { radix: 2 exact: true }", {{DType::kUint8, {1 << 16}}}, kTuring);
  ExpectToCompile("fft { real: true }", {{DType::kFloat64, {9000, 131}}}, kTuring);
  ExpectToCompile("fft { axes: 0 }", {{DType::kComplex128, {500, 2099}}}, kTuring);
  ExpectToCompile("fft {}", {{DType::kComplex64, {200, 48'000}}}, kTuring);
  ExpectToCompile("evaluate { formula: 'x > 1' }", {{DType::kUint8, {99'999}, "x"}}, kTuring);
  ExpectToCompile(
      "multislice { sampling: 1 energy: 1e5 thickness: 1 }",
      {{DType::kFloat32, {2, 432, 700}, "potential"}, {DType::kComplex64, {9, 432, 700}, "wave"}},
      kHopper);
}

TEST(GenerateTest, EveryLengthFitsABlock) {
  for (const Gpu gpu : {kTuring, kHopper}) {
    for (int64_t length = 2; length <= 8192; length += 1 + length / 512 * 7) {
      const DType dtype = length % 3 == 0 ? DType::kComplex128 : DType::kComplex64;
      for (const KernelCall& kernel :
           KernelsOf("fft { axes: [0, 1] inverse: true }", {{dtype, {length, length}}}, gpu)) {
        ASSERT_LE(kernel.source.shared_bytes, gpu.shared_bytes) << length;
        ASSERT_LE(kernel.source.threads, 1024) << length;
      }
    }
  }
}

TEST(GenerateTest, LongLinesOfAnyLengthFitTheirBlocks) {
  for (const Gpu gpu : {kTuring, Gpu{86, 99 << 10}, kHopper}) {
    for (int64_t length = 1000; length < int64_t{1} << 36; length += length / 9 + 1) {
      const DType dtype = length % 3 == 0 ? DType::kComplex128 : DType::kComplex64;
      for (const plan::Shape& shape : {plan::Shape{4 + 2'000'000 / length, length, 1},
                                       plan::Shape{1, length * 24, 5 + 99'999 / length}}) {
        for (const KernelCall& kernel :
             KernelsOf("fft { axes: 1 inverse: true }", {{dtype, shape}}, gpu)) {
          ASSERT_LE(kernel.source.shared_bytes, gpu.shared_bytes) << length;
          ASSERT_LE(kernel.source.threads, 1024) << length;
        }
      }
    }
  }
}

TEST(GenerateTest, ACallersNamesNeverReachTheSource) {
  const std::vector<KernelCall> kernels =
      KernelsOf("evaluate { formula: 'secret + 1' }", {{DType::kFloat32, {9}, "secret"}}, kHopper);
  EXPECT_THAT(kernels.at(0).source.code, testing::Not(testing::HasSubstr("secret")));
}

}  // namespace
}  // namespace phasor::cuda
