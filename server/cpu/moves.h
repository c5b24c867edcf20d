#ifndef PHASOR_CPU_MOVES_H_
#define PHASOR_CPU_MOVES_H_

#include <cstddef>
#include <cstdint>

// Loops that move elements of `size` bytes (1, 4, 8 or 16) without looking at them.
namespace phasor::cpu {

// Where a run of elements lies: element i is at index offsets[i], or i * stride without offsets.
struct Places {
  int64_t stride = 1;
  const int64_t* offsets = nullptr;
  const bool* guards = nullptr;  // If there are any, element i exists only where guards[i] holds.
};

// Collects `count` elements into `to`, with zero for those that do not exist.
void Gather(int64_t size, const std::byte* from, const Places& places, int64_t count,
            std::byte* to);

// The reverse, which skips those that do not exist.
void Scatter(int64_t size, const std::byte* from, const Places& places, int64_t count,
             std::byte* to);

// to[j * to_stride + i] = from[i * from_stride + j] for i < rows and j < columns.
void Transpose(int64_t size, const std::byte* from, int64_t from_stride, int64_t rows,
               int64_t columns, std::byte* to, int64_t to_stride);

}  // namespace phasor::cpu

#endif  // PHASOR_CPU_MOVES_H_
