#ifndef PHASOR_CLIENT_SRC_CONVERT_H_
#define PHASOR_CLIENT_SRC_CONVERT_H_

#include "phasor/operations.h"
#include "phasor/v1/call.pb.h"

namespace phasor::sdk {

void SetOperation(const Operation& operation, v1::Step& step);

// An operation that has no RPC of its own becomes a program of one step, over the call's inputs.
// So those must be there already; any without a name is given one.
void SetOperation(const Operation& operation, v1::Call& call);

}  // namespace phasor::sdk

#endif  // PHASOR_CLIENT_SRC_CONVERT_H_
