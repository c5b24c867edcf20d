#ifndef PHASOR_CLIENT_SRC_PROGRAM_ACCESS_H_
#define PHASOR_CLIENT_SRC_PROGRAM_ACCESS_H_

#include <vector>

#include "absl/status/status.h"
#include "phasor/program.h"
#include "phasor/v1/program.pb.h"

namespace phasor::sdk {

// What the implementation needs of a Program beyond its public face.
struct ProgramAccess {
  // Writes `program` to `message`, and adds the arrays that it holds to `inputs`.
  static absl::Status Export(const Program& program, const Values& outputs, v1::Program& message,
                             std::vector<Input>& inputs);
};

}  // namespace phasor::sdk

#endif  // PHASOR_CLIENT_SRC_PROGRAM_ACCESS_H_
