// The reductions that give several int64 results for each line of integers. Their results are
// exact, so how lines are cut into pieces may follow the number of threads.
#include <algorithm>
#include <functional>

#include "cpu/evaluator.h"
#include "cpu/kernel.h"
#include "cpu/program.h"

namespace phasor::cpu {
namespace {

class LineKernel : public Kernel {
 protected:
  LineKernel(const plan::Reduce& reduce, const Batch& batch)
      : count_(reduce.count),
        length_(plan::ElementCount(reduce.reduced)),
        lines_(plan::ElementCount(reduce.kept) * batch.tasks),
        // A piece must be long enough to be worth merging.
        pieces_(std::clamp<int64_t>(length_ / std::max<int64_t>(1 << 15, 8 * count_), 1,
                                    plan::CeilDivide(2 * batch.threads - 1, lines_))),
        program_(MakeProgram(reduce, batch)),
        output_(reduce.output) {}

  // Calls body(evaluator, piece) for every piece of every line, numbered in that order.
  template <typename Body>
  void ForEachPiece(const Context& context, const Body& body) const {
    context.pool.ForEach(lines_ * pieces_, length_ / pieces_ * (program_.point_work + 16) + count_,
                         [&](int64_t first, int64_t last) {
                           Evaluator evaluator(program_, context);
                           for (int64_t piece = first; piece < last; ++piece)
                             body(evaluator, piece);
                         });
  }

  // Calls take(value, its place in its line) along a piece.
  template <typename Take>
  void Scan(Evaluator& evaluator, int64_t piece, const Take& take) const {
    const int64_t origin = piece / pieces_ * length_;
    int64_t place = piece % pieces_ * length_ / pieces_;
    const int64_t end = (piece % pieces_ + 1) * length_ / pieces_;
    const plan::DType dtype = program_.instructions[program_.result].dtype;
    evaluator.Compute(origin + place, origin + end, [&](const std::byte* bytes, int64_t count) {
      const auto take_all = [&, first = place](const auto* values) {
        for (int64_t i = 0; i < count; ++i) take(values[i], first + i);
      };
      if (dtype == plan::DType::kUint8) {
        take_all(reinterpret_cast<const uint8_t*>(bytes));
      } else if (dtype == plan::DType::kInt32) {
        take_all(reinterpret_cast<const int32_t*>(bytes));
      } else {
        take_all(reinterpret_cast<const int64_t*>(bytes));
      }
      place += count;
    });
  }

  int64_t* Results(const Context& context, int64_t line) const {
    return context.Address<int64_t>(output_) + line * count_;
  }

  int64_t count() const { return count_; }
  int64_t length() const { return length_; }
  int64_t lines() const { return lines_; }
  int64_t pieces() const { return pieces_; }  // Of each line.

 private:
  int64_t count_;
  int64_t length_;
  int64_t lines_;
  int64_t pieces_;
  Program program_;
  plan::Operand output_;
};

class HistogramKernel final : public LineKernel {
 public:
  HistogramKernel(const plan::Reduce& reduce, const Batch& batch) : LineKernel(reduce, batch) {}

  int64_t scratch_bytes() const override {
    return lines() * (pieces() - 1) * count() * sizeof(int64_t);
  }

  void Run(const Context& context) const override {
    ForEachPiece(context, [&](Evaluator& evaluator, int64_t piece) {
      int64_t* counts = Counts(context, piece / pieces(), piece % pieces());
      std::fill_n(counts, count(), 0);
      Scan(evaluator, piece, [counts, bins = count()](int64_t bin, int64_t /*place*/) {
        if (bin >= 0 && bin < bins) ++counts[bin];
      });
    });
    if (pieces() == 1) return;
    for (int64_t line = 0; line < lines(); ++line) {
      int64_t* totals = Results(context, line);
      for (int64_t piece = 1; piece < pieces(); ++piece) {
        std::transform(totals, totals + count(), Counts(context, line, piece), totals, std::plus());
      }
    }
  }

 private:
  int64_t* Counts(const Context& context, int64_t line, int64_t piece) const {
    if (piece == 0) return Results(context, line);
    return context.Scratch<int64_t>() + (line * (pieces() - 1) + piece - 1) * count();
  }
};

class TopKKernel final : public LineKernel {
 public:
  TopKKernel(const plan::Reduce& reduce, const Batch& batch)
      : LineKernel(reduce, batch), room_(std::min(2 * count(), length() + 1)) {}

  int64_t scratch_bytes() const override { return lines() * pieces() * room_ * sizeof(Candidate); }

  void Run(const Context& context) const override {
    ForEachPiece(context, [&](Evaluator& evaluator, int64_t piece) {
      Candidate* best = context.Scratch<Candidate>() + piece * room_;
      Select(evaluator, piece, best);
      if (pieces() == 1) WritePlaces(best, Results(context, piece));
    });
    if (pieces() == 1) return;
    for (int64_t line = 0; line < lines(); ++line) {
      Candidate* best = context.Scratch<Candidate>() + line * pieces() * room_;
      for (int64_t piece = 1; piece < pieces(); ++piece) {
        std::copy_n(best + piece * room_, count(), best + count());
        KeepBest(best, 2 * count());
      }
      WritePlaces(best, Results(context, line));
    }
  }

 private:
  struct Candidate {
    int64_t key;
    int64_t place;

    bool operator<(const Candidate& other) const {
      return key != other.key ? key > other.key : place < other.place;
    }
  };

  // Leaves the piece's count() best at `best`. Candidates pile up until the room is full and are
  // then thinned, which takes linear time even if the values keep rising.
  void Select(Evaluator& evaluator, int64_t piece, Candidate* best) const {
    int64_t size = 0;
    bool thinned = false;
    int64_t bar = 0;
    Scan(evaluator, piece, [&](int64_t key, int64_t place) {
      if (thinned && key <= bar) return;
      best[size++] = {key, place};
      if (size < room_) return;
      KeepBest(best, size);
      size = count();
      thinned = true;
      bar = best[size - 1].key;
    });
    KeepBest(best, size);
  }

  // Moves the count() best of `size` to the front, with the worst of them last.
  void KeepBest(Candidate* candidates, int64_t size) const {
    std::nth_element(candidates, candidates + count() - 1, candidates + size);
  }

  void WritePlaces(Candidate* best, int64_t* places) const {
    std::sort(best, best + count());
    std::transform(best, best + count(), places, [](const Candidate& one) { return one.place; });
  }

  int64_t room_;  // For one piece's candidates.
};

}  // namespace

std::unique_ptr<Kernel> MakeHistogramKernel(const plan::Reduce& reduce, const Batch& batch) {
  return std::make_unique<HistogramKernel>(reduce, batch);
}

std::unique_ptr<Kernel> MakeTopKKernel(const plan::Reduce& reduce, const Batch& batch) {
  return std::make_unique<TopKKernel>(reduce, batch);
}

}  // namespace phasor::cpu
