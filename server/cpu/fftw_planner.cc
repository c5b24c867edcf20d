#include "cpu/fftw_planner.h"

#include <fftw3.h>
#include <oneapi/tbb/concurrent_queue.h>
#include <oneapi/tbb/parallel_for.h>

#include <algorithm>
#include <array>
#include <functional>
#include <string>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "base/status_macros.h"
#include "cpu/resources.h"

namespace phasor::cpu {
namespace {

// In bytes of tables.
constexpr int64_t kCacheCapacity = int64_t{128} << 20;
constexpr int64_t kLeastPlanWeight = kCacheCapacity / 512;

template <typename Real>
struct Fftw;

#define PHASOR_CPU_FFTW_API(Real, prefix)                                \
  template <>                                                            \
  struct Fftw<Real> {                                                    \
    using Complex = prefix##complex;                                     \
    using Plan = prefix##plan;                                           \
    static constexpr auto kInitThreads = prefix##init_threads;           \
    static constexpr auto kSetCallback = prefix##threads_set_callback;   \
    static constexpr auto kPlanWithThreads = prefix##plan_with_nthreads; \
    static constexpr auto kForgetWisdom = prefix##forget_wisdom;         \
    static constexpr auto kPlanComplex = prefix##plan_guru64_dft;        \
    static constexpr auto kPlanRealToHalf = prefix##plan_guru64_dft_r2c; \
    static constexpr auto kPlanHalfToReal = prefix##plan_guru64_dft_c2r; \
    static constexpr auto kRunComplex = prefix##execute_dft;             \
    static constexpr auto kRunRealToHalf = prefix##execute_dft_r2c;      \
    static constexpr auto kRunHalfToReal = prefix##execute_dft_c2r;      \
    static constexpr auto kDestroy = prefix##destroy_plan;               \
  }
PHASOR_CPU_FFTW_API(float, fftwf_);
PHASOR_CPU_FFTW_API(double, fftw_);
#undef PHASOR_CPU_FFTW_API

// Guards FFTW's planner, of which a process has one.
class PlannerLock {
 public:
  static PlannerLock& Get() {
    static auto* const lock = new PlannerLock;  // Never destroyed: plans may outlive main.
    return *lock;
  }

  void Run(const std::function<void()>& action) {
    const std::lock_guard lock(mutex_);
    action();
    RunDeferred();
  }

  // Leaves `action` to a later holder of the lock if it is taken.
  void RunOrDefer(std::function<void()> action) {
    deferred_.push(std::move(action));
    if (const std::unique_lock lock(mutex_, std::try_to_lock); lock) RunDeferred();
  }

 private:
  void RunDeferred() {
    for (std::function<void()> action; deferred_.try_pop(action);) action();
  }

  std::mutex mutex_;
  tbb::concurrent_queue<std::function<void()>> deferred_;
};

void RunFftwJobs(void* (*work)(char*), char* jobs, size_t job_size, int count, void* /*unused*/) {
  tbb::parallel_for(0, count, [&](int job) { work(jobs + job * job_size); });
}

template <typename Real>
class TypedPlan final : public FftwPlan {
 public:
  using Api = Fftw<Real>;

  // Null if FFTW has no plan.
  static std::shared_ptr<const FftwPlan> Create(const FftwProblem& problem) {
    typename Api::Plan plan = nullptr;
    PlannerLock::Get().Run([&] {
      if (Api::kInitThreads() == 0) return;
      Api::kPlanWithThreads(problem.threads);
      plan = Estimate(problem);
      Api::kForgetWisdom();  // Or it would grow with every new size.
    });
    return plan == nullptr ? nullptr : std::make_shared<TypedPlan>(plan, problem.kind);
  }

  TypedPlan(typename Api::Plan plan, plan::DftKind kind) : plan_(plan), kind_(kind) {}
  TypedPlan(const TypedPlan&) = delete;
  TypedPlan& operator=(const TypedPlan&) = delete;
  ~TypedPlan() override {
    PlannerLock::Get().RunOrDefer([plan = plan_] { Api::kDestroy(plan); });
  }

  void Run(std::byte* input, std::byte* output) const override {
    switch (kind_) {
      case plan::DftKind::kComplex:
        return Api::kRunComplex(plan_, AsComplex(input), AsComplex(output));
      case plan::DftKind::kRealToHalf:
        return Api::kRunRealToHalf(plan_, AsReal(input), AsComplex(output));
      case plan::DftKind::kHalfToReal:
        return Api::kRunHalfToReal(plan_, AsComplex(input), AsReal(output));
    }
  }

 private:
  static auto* AsComplex(std::byte* data) { return reinterpret_cast<typename Api::Complex*>(data); }
  static Real* AsReal(std::byte* data) { return reinterpret_cast<Real*>(data); }

  static typename Api::Plan Estimate(const FftwProblem& problem) {
    // An estimate touches no array: it only looks at their alignment, and whether they are one.
    alignas(kFftwAlignment) std::array<std::byte, 4 * kFftwAlignment> stand_in;
    std::byte* in = stand_in.data() + problem.input.misalignment;
    std::byte* out =
        problem.in_place ? in : stand_in.data() + 2 * kFftwAlignment + problem.output.misalignment;
    const fftw_iodim64 line = {problem.length, problem.input.stride, problem.output.stride};
    const fftw_iodim64 lines[] = {
        {problem.matrices, problem.input.distance, problem.output.distance},
        {problem.columns, 1, 1}};
    if (problem.kind == plan::DftKind::kRealToHalf) {
      return Api::kPlanRealToHalf(1, &line, 2, lines, AsReal(in), AsComplex(out), FFTW_ESTIMATE);
    }
    if (problem.kind == plan::DftKind::kHalfToReal) {
      return Api::kPlanHalfToReal(1, &line, 2, lines, AsComplex(in), AsReal(out), FFTW_ESTIMATE);
    }
    const int sign = problem.direction == plan::Direction::kForward ? FFTW_FORWARD : FFTW_BACKWARD;
    return Api::kPlanComplex(1, &line, 2, lines, AsComplex(in), AsComplex(out), sign,
                             FFTW_ESTIMATE);
  }

  typename Api::Plan plan_;
  plan::DftKind kind_;
};

std::string KeyOf(const FftwProblem& p) {
  return absl::StrJoin<int64_t>(
      {static_cast<int>(p.kind), static_cast<int>(p.direction), p.single, p.in_place, p.length,
       p.columns, p.matrices, p.input.stride, p.input.distance, p.input.misalignment,
       p.output.stride, p.output.distance, p.output.misalignment, p.threads},
      ",");
}

// FFTW aborts if it cannot allocate.
absl::Status CheckMemory(const FftwProblem& problem) {
  const int64_t bytes = MemoryOf(problem).plan_bytes;
  if (problem.length < kLeastCountedLength || bytes <= FreeMemory() / 2) return absl::OkStatus();
  return absl::ResourceExhaustedError(
      absl::StrCat("a transform of length ", problem.length, " needs ", bytes,
                   " bytes of tables, more than the worker can spare; use a shorter length, or one "
                   "with small factors"));
}

}  // namespace

int64_t GreatestPrimeFactor(int64_t n) {
  for (int64_t factor = 2; factor * factor <= n;) {
    if (n % factor == 0) {
      n /= factor;
    } else {
      ++factor;
    }
  }
  return n;
}

FftwMemory MemoryOf(const FftwProblem& problem) {
  // Twiddle factors, and for a large prime a convolution of twice its length with its tables.
  const int64_t size = problem.single ? 8 : 16;
  const int64_t prime = GreatestPrimeFactor(problem.length);
  const bool is_buffered = problem.kind != plan::DftKind::kComplex && problem.length % 2 != 0;
  return {(problem.length + 4 * prime) * size,
          (2 * prime + (is_buffered ? problem.length / 2 : 0)) * size};
}

FftwPlanner::FftwPlanner() : cache_(kCacheCapacity) {
  static std::once_flag once;
  std::call_once(once, [] {
    Fftw<float>::kSetCallback(&RunFftwJobs, nullptr);
    Fftw<double>::kSetCallback(&RunFftwJobs, nullptr);
  });
}

absl::StatusOr<std::shared_ptr<const FftwPlan>> FftwPlanner::Plan(const FftwProblem& problem) {
  std::string key = KeyOf(problem);
  std::unique_lock lock(mutex_);
  if (const auto* cached = cache_.Find(key)) {
    ++counts_.hits;
    return *cached;
  }
  ++counts_.misses;
  lock.unlock();

  PHASOR_RETURN_IF_ERROR(CheckMemory(problem));
  std::shared_ptr<const FftwPlan> plan =
      problem.single ? TypedPlan<float>::Create(problem) : TypedPlan<double>::Create(problem);
  if (plan == nullptr) {
    return absl::InternalError(absl::StrCat("FFTW has no plan for length ", problem.length));
  }
  // A plan too large for the cache lives only as long as its users.
  const int64_t weight = std::max(MemoryOf(problem).plan_bytes, kLeastPlanWeight);
  if (weight > kCacheCapacity) return plan;
  lock.lock();
  const auto evicted = cache_.Insert(std::move(key), plan, weight);
  lock.unlock();
  return plan;
}

device::Device::CacheCounts FftwPlanner::counts() const {
  const std::lock_guard lock(mutex_);
  return counts_;
}

absl::StatusOr<std::shared_ptr<const FftwPlan>> FftwPlanSet::Add(const FftwProblem& problem) {
  std::shared_ptr<const FftwPlan>& plan = plans_[KeyOf(problem)];
  if (plan == nullptr) {
    PHASOR_ASSIGN_OR_RETURN(plan, planner_.Plan(problem));
    table_bytes_ += MemoryOf(problem).plan_bytes;
  }
  return plan;
}

}  // namespace phasor::cpu
