#include "cpu/folds.h"

#include <algorithm>
#include <limits>
#include <type_traits>

#include "cpu/simd.h"
#include "phasor/reducers.h"

namespace phasor::cpu {
namespace {

// Over integer keys, since compilers make vectors only of states whose members are alike.
struct ArgMaxOfKeys : reducer::ArgMax<int64_t> {
  template <typename T>
  static State Lift(T value, int64_t place) {
    return {op::SortKey(value), place};
  }
};

// Each lane is kWidth states of the reducer, for values of type T. A complex sum is two real ones
// side by side.
template <typename Rule, typename T, int kWidth = 1>
struct FoldLoops {
  using Lane = typename Rule::State;

  struct Clear {
    template <int kVectorBytes>
    static void Run(std::byte* lanes, int64_t count) {
      std::fill_n(reinterpret_cast<Lane*>(lanes), count * kWidth, Rule::Identity());
    }
  };

  struct Take {
    template <int kVectorBytes>
    static void Run(std::byte* lanes, const std::byte* values, int64_t count, int64_t first_place) {
      auto* __restrict to = reinterpret_cast<Lane*>(lanes);
      const auto* __restrict from = reinterpret_cast<const T*>(values);
      for (int64_t i = 0; i < count * kWidth; ++i) {
        to[i] = Rule::Join(to[i], Rule::Lift(from[i], first_place + i));
      }
    }
  };

  struct Merge {
    template <int kVectorBytes>
    static void Run(std::byte* lanes, const std::byte* others, int64_t count) {
      auto* __restrict to = reinterpret_cast<Lane*>(lanes);
      const auto* __restrict from = reinterpret_cast<const Lane*>(others);
      for (int64_t i = 0; i < count * kWidth; ++i) to[i] = Rule::Join(to[i], from[i]);
    }
  };

  static void Finish(const std::byte* lanes, int64_t count, int64_t divisor, std::byte* results) {
    const auto* from = reinterpret_cast<const Lane*>(lanes);
    for (int64_t i = 0; i < count * kWidth; ++i) {
      if constexpr (std::is_same_v<Rule, ArgMaxOfKeys>) {
        reinterpret_cast<int64_t*>(results)[i] = Rule::Result(from[i]) / divisor;
      } else {
        reinterpret_cast<T*>(results)[i] = static_cast<T>(Rule::Result(from[i]));
      }
    }
  }

  static Fold Get() {
    return {.lane_size = sizeof(Lane) * kWidth,
            .clear = Versions<Clear>::For(),
            .take = Versions<Take>::For(),
            .merge = Versions<Merge>::For(),
            .finish = &Finish};
  }
};

// Carries no places through the values, and looks for one only if they hold a new greatest.
template <typename T>
struct TakeGreatest {
  using Key = std::conditional_t<sizeof(T) == sizeof(int32_t), int32_t, int64_t>;

  template <int kVectorBytes>
  static void Run(std::byte* lane, const std::byte* values, int64_t count, int64_t first_place) {
    auto& state = *reinterpret_cast<ArgMaxOfKeys::State*>(lane);
    const auto key = [from = reinterpret_cast<const T*>(values)](int64_t i) {
      return static_cast<Key>(op::SortKey(from[i]));
    };
    const auto end = static_cast<Key>(count);
    Key greatest = std::numeric_limits<Key>::min();
    for (int64_t i = 0; i < count; ++i) greatest = std::max(greatest, key(i));
    if (greatest < state.value) return;
    Key place = end;
    for (int64_t i = 0; i < count; ++i) {
      place = std::min(place, key(i) == greatest ? static_cast<Key>(i) : end);
    }
    state = ArgMaxOfKeys::Join(state, {greatest, first_place + place});
  }
};

template <typename T>
Fold FindRealFold(plan::Reduction reduction) {
  using Wide = std::conditional_t<std::is_integral_v<T>, T, double>;
  if (reduction == plan::Reduction::kSum) return FoldLoops<reducer::Sum<Wide>, T>::Get();
  if (reduction == plan::Reduction::kMin) return FoldLoops<reducer::Min<T>, T>::Get();
  if (reduction == plan::Reduction::kMax) return FoldLoops<reducer::Max<T>, T>::Get();
  Fold fold = FoldLoops<ArgMaxOfKeys, T>::Get();
  fold.take_into_one = Versions<TakeGreatest<T>>::For();
  return fold;
}

}  // namespace

Fold FindFold(plan::Reduction reduction, plan::DType dtype) {
  switch (dtype) {
    case plan::DType::kComplex64:
      return FoldLoops<reducer::Sum<double>, float, 2>::Get();
    case plan::DType::kComplex128:
      return FoldLoops<reducer::Sum<double>, double, 2>::Get();
    case plan::DType::kFloat32:
      return FindRealFold<float>(reduction);
    case plan::DType::kFloat64:
      return FindRealFold<double>(reduction);
    default:
      return FindRealFold<int64_t>(reduction);
  }
}

}  // namespace phasor::cpu
