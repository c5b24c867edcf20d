#include <algorithm>
#include <cmath>
#include <vector>

#include "cpu/buffer.h"
#include "cpu/butterfly_tile.h"
#include "cpu/kernel.h"
#include "cpu/moves.h"
#include "cpu/tile_rows.h"

namespace phasor::cpu {
namespace {

// Keeps a tile in the second-level cache.
constexpr int64_t kMostTileRows = 1024;

// Neighbouring tiles are moved together up to this size, so that memory is read in long runs.
constexpr int64_t kStripBytes = 256 << 10;
constexpr int64_t kMostStripTiles = 8;

constexpr int64_t kTileWork = 4 * kTileRowBytes;  // For each row.

// Goes over memory once for each group of digits, a tile of lines at a time.
class KroneckerKernel final : public Kernel {
 public:
  KroneckerKernel(const plan::Transform& transform, const Batch& batch)
      : input_(transform.input),
        output_(transform.output),
        elements_(plan::ElementCount(transform.shape) * batch.tasks),
        size_(SizeOf(input_.dtype)),
        lanes_(kTileRowBytes / size_),
        rows_(FindTileRows(input_.dtype)) {
    absl::Span<const int> digits = transform.radices;
    for (int64_t left = transform.shape.back(); !digits.empty(); left /= passes_.back().rows()) {
      const size_t taken = DigitsOfNextPass(digits, left);
      passes_.emplace_back(input_.dtype, digits.last(taken), transform.direction);
      digits.remove_suffix(taken);
    }
  }

  void Run(const Context& context) const override {
    std::byte* array = context.Address(output_);
    TransformRows(passes_[0], context.Address(input_), array, context.pool);
    for (int64_t i = 1, columns = 1; i < passes_.size(); ++i) {
      columns *= passes_[i - 1].rows();
      TransformColumns(passes_[i], columns, array, context.pool);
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

  // The first pass, whose lines are dense.
  void TransformRows(const TileTransform& pass, const std::byte* from, std::byte* to,
                     const ThreadPool& pool) const {
    const int64_t length = pass.rows();
    const int64_t lines = elements_ / length;
    pool.ForEach(
        plan::CeilDivide(lines, lanes_), kTileWork * length, [&](int64_t first, int64_t last) {
          const Buffer buffer(length * kTileRowBytes);
          std::byte* tile = buffer.data();
          for (int64_t line = first * lanes_; line < last * lanes_; line += lanes_) {
            const int64_t count = std::min(lanes_, lines - line);
            if (count < lanes_) std::fill_n(tile, length * kTileRowBytes, std::byte{0});
            Transpose(size_, from + line * length * size_, length, count, length, tile, lanes_);
            rows_.load({length, kTileRowBytes, kTileRowBytes}, tile, tile);
            pass.Run(tile);
            rows_.store({length, kTileRowBytes, kTileRowBytes}, tile, tile);
            Transpose(size_, tile, lanes_, length, count, to + line * length * size_, length);
          }
        });
  }

  // A later pass, whose lines are the columns of matrices.
  void TransformColumns(const TileTransform& pass, int64_t columns, std::byte* array,
                        const ThreadPool& pool) const {
    const int64_t rows = pass.rows();
    const int64_t pitch = columns * size_;
    const int64_t tiles =
        std::clamp<int64_t>(kStripBytes / (rows * kTileRowBytes), 1,
                            std::min(kMostStripTiles, plan::CeilDivide(columns, lanes_)));
    const int64_t strips = plan::CeilDivide(columns, tiles * lanes_);
    pool.ForEach(
        elements_ / (rows * columns) * strips, kTileWork * rows * tiles,
        [&](int64_t first, int64_t last) {
          const Buffer buffer(tiles * rows * kTileRowBytes);
          for (int64_t item = first; item < last; ++item) {
            const int64_t offset = item % strips * tiles * kTileRowBytes;
            const Strip strip = {rows, std::min(tiles * kTileRowBytes, pitch - offset), pitch};
            std::byte* corner = array + item / strips * rows * pitch + offset;
            rows_.load(strip, corner, buffer.data());
            for (int64_t done = 0; done < strip.row_bytes; done += kTileRowBytes)
              pass.Run(buffer.data() + done * rows);
            rows_.store(strip, corner, buffer.data());
          }
        });
  }

  plan::Operand input_;
  plan::Operand output_;
  int64_t elements_;
  int64_t size_;
  int64_t lanes_;  // Lines in a tile.
  TileRows rows_;
  std::vector<TileTransform> passes_;  // Least significant digits first.
};

}  // namespace

std::unique_ptr<Kernel> MakeKroneckerKernel(const plan::Transform& transform, const Batch& batch) {
  return std::make_unique<KroneckerKernel>(transform, batch);
}

}  // namespace phasor::cpu
