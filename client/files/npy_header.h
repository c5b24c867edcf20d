#ifndef PHASOR_CLIENT_FILES_NPY_HEADER_H_
#define PHASOR_CLIENT_FILES_NPY_HEADER_H_

#include <cstdint>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "client/files/array.h"
#include "client/files/file.h"

namespace phasor::files {

// How a .npy file stores its elements, and the dtype that holds them without loss.
struct NpyType {
  char kind;  // NumPy's letter: b, i, u, f or c.
  int size;
  v1::DType dtype;
};

struct NpyHeader {
  NpyType type = {};
  bool big_endian = false;
  bool fortran_order = false;
  std::vector<int64_t> shape;
};

// Reads up to the first element. INVALID_ARGUMENT says what kind of file this is instead, or what
// is wrong with it.
absl::StatusOr<NpyHeader> ReadNpyHeader(InputFile& file);

// All that comes before the elements of a valid array.
std::string FormatNpyHeader(const ArrayView& array);

}  // namespace phasor::files

#endif  // PHASOR_CLIENT_FILES_NPY_HEADER_H_
