#ifndef PHASOR_OPS_SPECTRUM_ORDER_H_
#define PHASOR_OPS_SPECTRUM_ORDER_H_

#include "phasor/v1/operations.pb.h"
#include "plan/graph.h"

// Reorders a Chrestenson spectrum along `axis`, whose extent is the product of `radices`. Requires
// a known order, and for SEQUENCY that every radix is 2.
namespace phasor::ops {

plan::Value FromNaturalOrder(plan::Value spectrum, int axis, const plan::Radices& radices,
                             v1::Chrestenson::Order order);

plan::Value ToNaturalOrder(plan::Value spectrum, int axis, const plan::Radices& radices,
                           v1::Chrestenson::Order order);

}  // namespace phasor::ops

#endif  // PHASOR_OPS_SPECTRUM_ORDER_H_
