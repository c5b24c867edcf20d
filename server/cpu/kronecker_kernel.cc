#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "cpu/buffer.h"
#include "cpu/butterfly_tile.h"
#include "cpu/kernel.h"
#include "cpu/simd.h"

namespace phasor::cpu {
namespace {

// Keeps a tile in the second-level cache.
constexpr int64_t kMostTileRows = 1024;

// Lines that lie in memory as the columns of matrices of `rows` by `columns`.
struct TileLines {
  int64_t rows;
  int64_t columns;
  int64_t first;
  int64_t count;

  int64_t Start(int64_t line) const { return line / columns * rows * columns + line % columns; }
};

// Moves lines of elements with kParts parts of type T from memory to a tile, or back.
template <typename T, int kParts, bool kToTile>
struct TileMover {
  static constexpr int64_t kLanes = kTileRowBytes / sizeof(T) / kParts;

  static void Move(T* __restrict element, T* __restrict lane) {
    for (int part = 0; part < kParts; ++part) {
      if constexpr (kToTile) {
        lane[part * kLanes] = element[part];
      } else {
        element[part] = lane[part * kLanes];
      }
    }
  }

  template <int kVectorBytes>
  static void Run(TileLines lines, std::byte* array, std::byte* tile) {
    T* __restrict lanes = reinterpret_cast<T*>(tile);
    const int64_t step = lines.columns * kParts;
    if (lines.count == kLanes && lines.first % lines.columns + kLanes <= lines.columns) {
      T* __restrict row = reinterpret_cast<T*>(array) + lines.Start(lines.first) * kParts;
      for (int64_t r = 0; r < lines.rows; ++r, row += step, lanes += kLanes * kParts) {
        if (kToTile)
          __builtin_prefetch(row + 8 * step),
              __builtin_prefetch(row + 8 * step + kLanes * kParts / 2);
#pragma GCC ivdep
        for (int64_t i = 0; i < kLanes; ++i) Move(row + i * kParts, lanes + i);
      }
      return;
    }
    if (kToTile && lines.count < kLanes) std::fill_n(lanes, lines.rows * kLanes * kParts, 0);
    for (int64_t i = 0; i < lines.count; ++i) {
      T* line = reinterpret_cast<T*>(array) + lines.Start(lines.first + i) * kParts;
      for (int64_t r = 0; r < lines.rows; ++r)
        Move(line + r * step, lanes + r * kLanes * kParts + i);
    }
  }
};

using TileMove = void (*)(TileLines, std::byte*, std::byte*);

template <bool kToTile>
TileMove FindTileMove(plan::DType dtype) {
  switch (dtype) {
    case plan::DType::kInt32:
      return Versions<TileMover<int32_t, 1, kToTile>>::For();
    case plan::DType::kInt64:
      return Versions<TileMover<int64_t, 1, kToTile>>::For();
    case plan::DType::kComplex64:
      return Versions<TileMover<float, 2, kToTile>>::For();
    default:
      return Versions<TileMover<double, 2, kToTile>>::For();
  }
}

// Goes over memory once for each group of digits, a tile of lines at a time.
class KroneckerKernel final : public Kernel {
 public:
  KroneckerKernel(const plan::Transform& transform, const Batch& batch)
      : input_(transform.input),
        output_(transform.output),
        elements_(plan::ElementCount(transform.shape) * batch.tasks),
        lanes_(kTileRowBytes / SizeOf(input_.dtype)),
        load_(FindTileMove<true>(input_.dtype)),
        store_(FindTileMove<false>(input_.dtype)) {
    absl::Span<const int> digits = transform.radices;
    for (int64_t left = transform.shape.back(); !digits.empty(); left /= passes_.back().rows()) {
      const size_t taken = DigitsOfNextPass(digits, left);
      passes_.emplace_back(input_.dtype, digits.last(taken), transform.direction);
      digits.remove_suffix(taken);
    }
  }

  void Run(const Context& context) const override {
    std::byte* from = context.Address(input_);
    std::byte* to = context.Address(output_);
    int64_t columns = 1;
    for (const TileTransform& pass : passes_) {
      RunPass(pass, columns, std::exchange(from, to), to, context.pool);
      columns *= pass.rows();
    }
  }

 private:
  // Shares `digits`, whose product is `length`, evenly among as few passes as will do.
  size_t DigitsOfNextPass(absl::Span<const int> digits, int64_t length) const {
    const int64_t most = std::clamp(elements_ / lanes_, int64_t{16}, kMostTileRows);
    const double passes = std::ceil(std::log2(length) / std::log2(most));
    const double even = std::pow(length, 1 / passes) * 0.999;
    size_t taken = 1;
    for (int64_t rows = digits.back(); taken < digits.size() && rows < even; ++taken) {
      rows *= digits[digits.size() - 1 - taken];
      if (rows > 2 * most) break;
    }
    return taken;
  }

  void RunPass(const TileTransform& pass, int64_t columns, std::byte* from, std::byte* to,
               const ThreadPool& pool) const {
    const int64_t lines = elements_ / pass.rows();
    const int64_t tile_bytes = pass.rows() * kTileRowBytes;
    pool.ForEach(plan::CeilDivide(lines, lanes_), 4 * tile_bytes, [&](int64_t first, int64_t last) {
      const Buffer tile(tile_bytes);
      for (int64_t line = first * lanes_; line < last * lanes_; line += lanes_) {
        const TileLines tile_lines = {pass.rows(), columns, line, std::min(lanes_, lines - line)};
        load_(tile_lines, from, tile.data());
        pass.Run(tile.data());
        store_(tile_lines, to, tile.data());
      }
    });
  }

  plan::Operand input_;
  plan::Operand output_;
  int64_t elements_;
  int64_t lanes_;  // Lines in a tile.
  TileMove load_;
  TileMove store_;
  std::vector<TileTransform> passes_;  // Least significant digits first.
};

}  // namespace

std::unique_ptr<Kernel> MakeKroneckerKernel(const plan::Transform& transform, const Batch& batch) {
  return std::make_unique<KroneckerKernel>(transform, batch);
}

}  // namespace phasor::cpu
