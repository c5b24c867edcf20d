#include "client/files/png.h"

#include <png.h>

#include "absl/strings/str_cat.h"
#include "base/status_macros.h"

namespace phasor::files {
namespace {

absl::StatusOr<Bytes> EncodePng(const ArrayView& array, const PictureOptions& options) {
  PHASOR_ASSIGN_OR_RETURN(const Picture picture, Draw(array, options));
  png_image image = {.version = PNG_IMAGE_VERSION,
                     .width = static_cast<png_uint_32>(picture.columns),
                     .height = static_cast<png_uint_32>(picture.rows),
                     .format = PNG_FORMAT_RGB};
  png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
  Bytes bytes;
  PHASOR_RETURN_IF_ERROR(bytes.Resize(size));
  if (png_image_write_to_memory(&image, bytes.data(), &size, /*convert_to_8_bit=*/0,
                                picture.pixels.data(), /*row_stride=*/0, nullptr) == 0) {
    return absl::InternalError(absl::StrCat("cannot encode the picture: ", image.message));
  }
  PHASOR_RETURN_IF_ERROR(bytes.Resize(size));
  return bytes;
}

}  // namespace

absl::Status WritePng(const std::string& path, const ArrayView& array,
                      const PictureOptions& options) {
  PHASOR_ASSIGN_OR_RETURN(OutputFile file, OutputFile::Create(path));
  PHASOR_RETURN_IF_ERROR(WritePng(file, array, options));
  return file.Commit();
}

absl::Status WritePng(OutputFile& file, const ArrayView& array, const PictureOptions& options) {
  const absl::StatusOr<Bytes> bytes = EncodePng(array, options);
  if (!bytes.ok()) return AboutFile(file.path(), bytes.status());
  return file.Write({bytes->data(), bytes->size()});
}

}  // namespace phasor::files
