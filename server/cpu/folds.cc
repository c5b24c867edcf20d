#include "cpu/folds.h"

#include <algorithm>
#include <limits>
#include <type_traits>

#include "cpu/simd.h"
#include "phasor/elementwise.h"

namespace phasor::cpu {
namespace {

template <typename T>
constexpr T kLeast = std::is_integral_v<T> ? std::numeric_limits<T>::min()
                                           : -std::numeric_limits<T>::infinity();
template <typename T>
constexpr T kGreatest = std::is_integral_v<T> ? std::numeric_limits<T>::max()
                                              : std::numeric_limits<T>::infinity();

// A complex sum is two real ones side by side.
template <typename T, int kParts = 1>
struct SumOf {
  using Value = T;
  using Lane = std::conditional_t<std::is_integral_v<T>, T, double>;
  static constexpr int kWidth = kParts;
  static constexpr Lane kEmpty = 0;
  static Lane Lift(T value, int64_t /*place*/) { return value; }
  static Lane Combine(Lane a, Lane b) { return a + b; }
  static T Finish(Lane lane, int64_t /*divisor*/) { return static_cast<T>(lane); }
};

template <typename T, bool kMax>
struct ExtremeOf {
  using Value = T;
  using Lane = T;
  static constexpr int kWidth = 1;
  static constexpr Lane kEmpty = kMax ? kLeast<T> : kGreatest<T>;
  static Lane Lift(T value, int64_t /*place*/) { return value; }
  static Lane Combine(Lane a, Lane b) { return kMax ? op::Maximum(a, b) : op::Minimum(a, b); }
  static T Finish(Lane lane, int64_t /*divisor*/) { return lane; }
};

template <typename T>
struct ArgMaxOf {
  using Value = T;
  struct Lane {
    int64_t key;
    int64_t place;
  };
  static constexpr int kWidth = 1;
  static constexpr Lane kEmpty = {kLeast<int64_t>, kGreatest<int64_t>};
  static Lane Lift(T value, int64_t place) { return {op::SortKey(value), place}; }
  static Lane Combine(Lane a, Lane b) {
    const bool wins = (b.key > a.key) | ((b.key == a.key) & (b.place < a.place));
    return {wins ? b.key : a.key, wins ? b.place : a.place};
  }
  static int64_t Finish(Lane lane, int64_t divisor) { return lane.place / divisor; }
};

template <typename Rule>
struct FoldLoops {
  using Lane = typename Rule::Lane;

  struct Clear {
    template <int kVectorBytes>
    static void Run(std::byte* lanes, int64_t count) {
      std::fill_n(reinterpret_cast<Lane*>(lanes), count * Rule::kWidth, Rule::kEmpty);
    }
  };

  struct Take {
    template <int kVectorBytes>
    static void Run(std::byte* lanes, const std::byte* values, int64_t count, int64_t first_place) {
      auto* __restrict to = reinterpret_cast<Lane*>(lanes);
      const auto* __restrict from = reinterpret_cast<const typename Rule::Value*>(values);
      for (int64_t i = 0; i < count * Rule::kWidth; ++i) {
        to[i] = Rule::Combine(to[i], Rule::Lift(from[i], first_place + i));
      }
    }
  };

  struct Merge {
    template <int kVectorBytes>
    static void Run(std::byte* lanes, const std::byte* others, int64_t count) {
      auto* __restrict to = reinterpret_cast<Lane*>(lanes);
      const auto* __restrict from = reinterpret_cast<const Lane*>(others);
      for (int64_t i = 0; i < count * Rule::kWidth; ++i) to[i] = Rule::Combine(to[i], from[i]);
    }
  };

  static void Finish(const std::byte* lanes, int64_t count, int64_t divisor, std::byte* results) {
    const auto* from = reinterpret_cast<const Lane*>(lanes);
    auto* to = reinterpret_cast<decltype(Rule::Finish(*from, 1))*>(results);
    for (int64_t i = 0; i < count * Rule::kWidth; ++i) to[i] = Rule::Finish(from[i], divisor);
  }

  static Fold Get() {
    return {sizeof(Lane) * Rule::kWidth, Versions<Clear>::For(), Versions<Take>::For(),
            Versions<Merge>::For(), &Finish};
  }
};

template <typename T>
Fold FindRealFold(plan::Reduction reduction) {
  if (reduction == plan::Reduction::kSum) return FoldLoops<SumOf<T>>::Get();
  if (reduction == plan::Reduction::kMin) return FoldLoops<ExtremeOf<T, false>>::Get();
  if (reduction == plan::Reduction::kMax) return FoldLoops<ExtremeOf<T, true>>::Get();
  return FoldLoops<ArgMaxOf<T>>::Get();
}

}  // namespace

Fold FindFold(plan::Reduction reduction, plan::DType dtype) {
  switch (dtype) {
    case plan::DType::kComplex64:
      return FoldLoops<SumOf<float, 2>>::Get();
    case plan::DType::kComplex128:
      return FoldLoops<SumOf<double, 2>>::Get();
    case plan::DType::kFloat32:
      return FindRealFold<float>(reduction);
    case plan::DType::kFloat64:
      return FindRealFold<double>(reduction);
    default:
      return FindRealFold<int64_t>(reduction);
  }
}

}  // namespace phasor::cpu
