#include <algorithm>
#include <utility>

#include "cpu/buffer.h"
#include "cpu/dft_pass.h"
#include "cpu/moves.h"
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
        length_(spec.length),
        in_(spec.Input()),
        out_(spec.Output()),
        tile_bytes_(spec.length * kTileRowBytes),
        rows_(FindTileRows(spec.dtype)),
        transform_(std::move(transform)) {}

  void Run(std::byte* input, std::byte* output, const Context& context) const override {
    if (in_.columns == 1) return TransformDenseLines(input, output, context.pool);
    TransformColumns(input, output, context.pool);
  }

 private:
  void TransformDenseLines(const std::byte* from, std::byte* to, const ThreadPool& pool) const {
    const auto run_tiles = [&](int64_t first, int64_t last) {
      const Buffer buffer(2 * tile_bytes_);
      for (int64_t line = first * lanes_; line < last * lanes_; line += lanes_) {
        const int64_t count = std::min(lanes_, matrices_ - line);
        LoadLines(from + in_.Offset(line, 0), count, buffer.data());
        transform_.Run(buffer.data());
        StoreLines(buffer.data(), count, to + out_.Offset(line, 0));
      }
    };
    pool.ForEach(plan::CeilDivide(matrices_, lanes_), kTileRowWork * length_, run_tiles);
  }

  // A real line takes a whole complex lane, so that no two lines are ever mixed.
  void LoadLines(const std::byte* lines, int64_t count, std::byte* tile) const {
    const bool is_real = kind_ == plan::DftKind::kRealToHalf;
    if (count < lanes_ || is_real) std::fill_n(tile, tile_bytes_, std::byte{0});
    Transpose(in_.size, lines, in_.length, count, in_.length, tile, kTileRowBytes / in_.size);
    if (!is_real) rows_.load({in_.length, kTileRowBytes, kTileRowBytes}, nullptr, tile, tile);
    if (kind_ == plan::DftKind::kHalfToReal) rows_.mirror(length_, tile);
  }

  // Requires room for a second tile after the first.
  void StoreLines(std::byte* tile, int64_t count, std::byte* lines) const {
    std::byte* ordered = transform_.order() == nullptr ? tile : tile + tile_bytes_;
    const TileRows::Move store =
        kind_ == plan::DftKind::kHalfToReal ? rows_.store_split : rows_.store;
    store({out_.length, kTileRowBytes, kTileRowBytes}, transform_.order(), ordered, tile);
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
};

}  // namespace

std::unique_ptr<DftPass> MakeTilePass(const DftPass::Spec& spec, TileTransform transform) {
  return std::make_unique<TilePass>(spec, std::move(transform));
}

}  // namespace phasor::cpu
