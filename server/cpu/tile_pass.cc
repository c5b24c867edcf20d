#include <algorithm>
#include <optional>
#include <utility>

#include "cpu/buffer.h"
#include "cpu/dft_pass.h"
#include "cpu/moves.h"
#include "cpu/sample_pairs.h"
#include "cpu/tile_rows.h"
#include "cpu/tile_transform.h"

namespace phasor::cpu {
namespace {

// Neighbouring tiles are moved together up to this size, so that memory is read in long runs.
constexpr int64_t kTileStripBytes = 256 << 10;
constexpr int64_t kMostStripTiles = 8;

constexpr int64_t kTileRowWork = 4 * kTileRowBytes;

class TilePass final : public DftPass {
 public:
  TilePass(const Spec& spec, TileTransform transform)
      : matrices_(spec.matrices),
        lanes_(kTileRowBytes / SizeOf(spec.dtype)),
        kind_(spec.kind),
        length_(spec.TileLength()),
        in_(spec.Input()),
        out_(spec.Output()),
        tile_bytes_(length_ * kTileRowBytes),
        rows_(FindTileRows(spec.dtype)),
        transform_(std::move(transform)) {
    if (length_ == spec.length) return;
    pairs_.emplace(spec.dtype, length_, spec.direction, transform_.order());
    (kind_ == plan::DftKind::kRealToHalf ? in_ : out_) = {length_, 1, SizeOf(spec.dtype)};
  }

  void Run(std::byte* input, std::byte* output, const Context& context) const override {
    if (in_.columns == 1) return TransformDenseLines(input, output, context.pool);
    TransformColumns(input, output, context.pool);
  }

 private:
  void TransformDenseLines(const std::byte* from, std::byte* to, const ThreadPool& pool) const {
    const auto run_tiles = [&](int64_t first, int64_t last) {
      // Either may come to hold the frequency that pairs of samples add.
      const Buffer buffer(2 * (tile_bytes_ + kTileRowBytes));
      std::byte* tile = buffer.data();
      std::byte* spare = tile + tile_bytes_ + kTileRowBytes;
      for (int64_t line = first * lanes_; line < last * lanes_; line += lanes_) {
        const int64_t count = std::min(lanes_, matrices_ - line);
        LoadLines(from + in_.Offset(line, 0), count, tile, spare);
        transform_.Run(tile);
        StoreLines(tile, spare, count, to + out_.Offset(line, 0));
      }
    };
    pool.ForEach(plan::CeilDivide(matrices_, lanes_), kTileRowWork * length_, run_tiles);
  }

  // A real line takes a whole complex lane, so that no two lines are ever mixed.
  void LoadLines(const std::byte* lines, int64_t count, std::byte* tile, std::byte* spare) const {
    const bool widens = kind_ == plan::DftKind::kRealToHalf && !pairs_;
    const bool is_half = kind_ == plan::DftKind::kHalfToReal;
    std::byte* loaded = is_half && pairs_ ? spare : tile;
    if (count < lanes_ || widens) std::fill_n(loaded, in_.length * kTileRowBytes, std::byte{0});
    Transpose(in_.size, lines, in_.length, count, in_.length, loaded, kTileRowBytes / in_.size);
    if (!widens) rows_.load({in_.length, kTileRowBytes, kTileRowBytes}, nullptr, loaded, loaded);
    if (is_half) pairs_ ? pairs_->Convert(loaded, tile) : rows_.mirror(length_, tile);
  }

  void StoreLines(std::byte* tile, std::byte* spare, int64_t count, std::byte* lines) const {
    const Strip strip = {out_.length, kTileRowBytes, kTileRowBytes};
    std::byte* ordered = transform_.order() == nullptr ? tile : spare;
    if (kind_ == plan::DftKind::kRealToHalf && pairs_) {
      pairs_->Convert(tile, ordered);
      rows_.store(strip, nullptr, ordered, ordered);
    } else {
      const bool narrows = kind_ == plan::DftKind::kHalfToReal && !pairs_;
      (narrows ? rows_.store_split : rows_.store)(strip, transform_.order(), ordered, tile);
    }
    Transpose(out_.size, ordered, kTileRowBytes / out_.size, out_.length, count, lines,
              out_.length);
  }

  void TransformColumns(std::byte* from, std::byte* to, const ThreadPool& pool) const {
    const int64_t pitch = in_.columns * in_.size;
    const int64_t tiles =
        std::min(std::clamp<int64_t>(kTileStripBytes / tile_bytes_, 1, kMostStripTiles),
                 plan::CeilDivide(pitch, kTileRowBytes));
    const int64_t width = tiles * kTileRowBytes;
    const int64_t strips = plan::CeilDivide(pitch, width);
    const auto run_strips = [&](int64_t first, int64_t last) {
      const Buffer buffer(tiles * tile_bytes_);
      for (int64_t item = first; item < last; ++item) {
        const int64_t left = item % strips * width;
        const int64_t corner = in_.Offset(item / strips, 0) + left;
        const Strip strip = {length_, std::min(width, pitch - left), pitch};
        rows_.load(strip, nullptr, from + corner, buffer.data());
        for (int64_t tile = 0; tile * kTileRowBytes < strip.row_bytes; ++tile) {
          transform_.Run(buffer.data() + tile * tile_bytes_);
        }
        rows_.store(strip, transform_.order(), to + corner, buffer.data());
      }
    };
    pool.ForEach(matrices_ * strips, kTileRowWork * length_ * tiles, run_strips);
  }

  int64_t matrices_;
  int64_t lanes_;
  plan::DftKind kind_;
  int64_t length_;
  Side in_;
  Side out_;
  int64_t tile_bytes_;
  TileRows rows_;
  TileTransform transform_;
  std::optional<SamplePairs> pairs_;  // With these, the real side is seen as complex.
};

}  // namespace

std::unique_ptr<DftPass> MakeTilePass(const DftPass::Spec& spec, TileTransform transform) {
  return std::make_unique<TilePass>(spec, std::move(transform));
}

}  // namespace phasor::cpu
