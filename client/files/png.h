#ifndef PHASOR_CLIENT_FILES_PNG_H_
#define PHASOR_CLIENT_FILES_PNG_H_

#include <string>

#include "absl/status/status.h"
#include "client/files/array.h"
#include "client/files/file.h"
#include "client/files/picture.h"

// Arrays as PNG pictures; see Draw. These functions block, and their errors start with the path.
namespace phasor::files {

// Writes the whole file, or leaves `path` as it was.
absl::Status WritePng(const std::string& path, const ArrayView& array,
                      const PictureOptions& options = {});

// The same for a caller that commits the file itself.
absl::Status WritePng(OutputFile& file, const ArrayView& array, const PictureOptions& options = {});

}  // namespace phasor::files

#endif  // PHASOR_CLIENT_FILES_PNG_H_
