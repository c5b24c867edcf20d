#ifndef PHASOR_OPS_WAVES_BAND_H_
#define PHASOR_OPS_WAVES_BAND_H_

#include <cstdint>

#include "ops/waves/formulas.h"
#include "ops/waves/optics.h"
#include "plan/graph.h"

namespace phasor::ops::waves {

// The columns of a spectrum that are worth computing, as one run centred on zero frequency.
// Skipping those outside the aperture spares a third of the work along the rows.
class Band {
 public:
  static Band Whole(const GridShape& shape) { return {shape, shape[1], shape[0]}; }
  static Band WithinAperture(const GridShape& shape, const Pair& sampling);

  // Unscaled transforms from [..., rows, columns] to the band of its spectrum, and back.
  plan::Value Spectrum(plan::Value wave) const;
  plan::Value Wave(plan::Value spectrum) const;

  // From all columns to the band's, and back with zeros.
  plan::Value Narrow(plan::Value spectrum) const;
  plan::Value Widen(plan::Value narrow) const;

  // For a band that is zero outside the aperture. It stays the same, but whatever computes it can
  // skip the rows out there.
  plan::Value WithoutOuterRows(plan::Value narrow) const;

  Frequencies FrequenciesOn(plan::Graph& graph, const Pair& sampling) const;

 private:
  Band(const GridShape& shape, int64_t width, int64_t highest_row)
      : shape_(shape), width_(width), highest_row_(highest_row) {}

  bool whole() const { return width_ == shape_[1]; }
  int64_t start() const { return shape_[1] - width_ / 2; }

  GridShape shape_;
  int64_t width_;
  int64_t highest_row_;  // Of the positive frequencies within the aperture.
};

}  // namespace phasor::ops::waves

#endif  // PHASOR_OPS_WAVES_BAND_H_
