#include "client/files/png.h"

#include <png.h>

#include <optional>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/str_cat.h"
#include "base/status_macros.h"

namespace phasor::files {
namespace {

struct IndexedPixels {
  std::vector<Rgb> palette;
  std::vector<uint8_t> indices;
};

// A real array's picture has few enough colours for a palette, and is then a third of the size.
std::optional<IndexedPixels> IndexPixels(const std::vector<Rgb>& pixels) {
  IndexedPixels indexed;
  absl::flat_hash_map<int, uint8_t> places;
  for (const Rgb color : pixels) {
    const int key = color.red << 16 | color.green << 8 | color.blue;
    const auto [place, is_new] = places.try_emplace(key, places.size());
    if (places.size() > PNG_MAX_PALETTE_LENGTH) return std::nullopt;
    if (is_new) indexed.palette.push_back(color);
    indexed.indices.push_back(place->second);
  }
  return indexed;
}

absl::StatusOr<Bytes> EncodePng(const ArrayView& array, const PictureOptions& options) {
  PHASOR_ASSIGN_OR_RETURN(const Picture picture, Draw(array, options));
  png_image image = {.version = PNG_IMAGE_VERSION,
                     .width = static_cast<png_uint_32>(picture.columns),
                     .height = static_cast<png_uint_32>(picture.rows),
                     .format = PNG_FORMAT_RGB};
  const void* pixels = picture.pixels.data();
  const void* palette = nullptr;
  const std::optional<IndexedPixels> indexed = IndexPixels(picture.pixels);
  if (indexed) {
    image.format = PNG_FORMAT_RGB_COLORMAP;
    image.colormap_entries = indexed->palette.size();
    pixels = indexed->indices.data();
    palette = indexed->palette.data();
  }
  png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
  Bytes bytes;
  PHASOR_RETURN_IF_ERROR(bytes.Resize(size));
  if (png_image_write_to_memory(&image, bytes.data(), &size, /*convert_to_8_bit=*/0, pixels,
                                /*row_stride=*/0, palette) == 0) {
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
