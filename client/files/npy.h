#ifndef PHASOR_CLIENT_FILES_NPY_H_
#define PHASOR_CLIENT_FILES_NPY_H_

#include <string>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "client/files/array.h"
#include "client/files/file.h"

// NumPy's .npy files. These functions block, and their errors start with the path.
namespace phasor::files {

// Reads a file or pipe of any version, byte order and axis order. Types that the protocol lacks
// are widened without loss: int8, int16 and uint16 to int32, uint32 and uint64 to int64, and
// float16 to float32. Anything else, a uint64 past int64's range, and a file that is shorter or
// longer than its header says, is INVALID_ARGUMENT with the cause.
absl::StatusOr<Array> ReadNpy(const std::string& path);

// The caller commits the file, so that several can appear together.
absl::Status WriteNpy(OutputFile& file, const ArrayView& array);

}  // namespace phasor::files

#endif  // PHASOR_CLIENT_FILES_NPY_H_
