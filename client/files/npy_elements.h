#ifndef PHASOR_CLIENT_FILES_NPY_ELEMENTS_H_
#define PHASOR_CLIENT_FILES_NPY_ELEMENTS_H_

#include "absl/status/statusor.h"
#include "client/files/array.h"
#include "client/files/npy_header.h"

namespace phasor::files {

// Turns all of a file's elements into little-endian ones of header.type.dtype in C order. Those
// that already are come back untouched. INVALID_ARGUMENT for a uint64 past int64's range.
absl::StatusOr<Bytes> DecodeNpyElements(const NpyHeader& header, Bytes stored);

}  // namespace phasor::files

#endif  // PHASOR_CLIENT_FILES_NPY_ELEMENTS_H_
