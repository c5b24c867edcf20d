#include "client/files/npy_header.h"

#include <algorithm>
#include <array>
#include <optional>

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "base/status_macros.h"

namespace phasor::files {
namespace {

constexpr absl::string_view kMagic = "\x93NUMPY";
constexpr size_t kMaxHeaderSize = size_t{1} << 20;
constexpr size_t kMaxNpyRank = 64;
constexpr size_t kHeaderAlignment = 64;

// The first entry for a dtype is the one that stores it as it is.
constexpr auto kNpyTypes = std::to_array<NpyType>({
    {'b', 1, v1::BOOL},
    {'u', 1, v1::UINT8},
    {'i', 4, v1::INT32},
    {'i', 8, v1::INT64},
    {'f', 4, v1::FLOAT32},
    {'f', 8, v1::FLOAT64},
    {'c', 8, v1::COMPLEX64},
    {'c', 16, v1::COMPLEX128},
    {'i', 1, v1::INT32},
    {'i', 2, v1::INT32},
    {'u', 2, v1::INT32},
    {'u', 4, v1::INT64},
    {'u', 8, v1::INT64},
    {'f', 2, v1::FLOAT32},
});

absl::string_view AsText(const Bytes& bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

std::string Excerpt(absl::string_view text) {
  return absl::CHexEscape(absl::StripAsciiWhitespace(text).substr(0, 40));
}

absl::Status DamagedHeader(absl::string_view key) {
  return absl::InvalidArgumentError(absl::StrCat("the header is damaged: it has no valid ", key));
}

absl::Status NotNpy(absl::string_view start) {
  if (start.empty()) return absl::InvalidArgumentError("the file is empty");
  if (absl::StartsWith(start, "PK")) {
    return absl::InvalidArgumentError(
        "this is a .npz archive; unzip it, or save one array with numpy.save");
  }
  if (absl::StartsWith(start, "\x1f\x8b")) {
    return absl::InvalidArgumentError("this file is compressed; gunzip it first");
  }
  return absl::InvalidArgumentError(absl::StrFormat(
      "not a .npy file: it starts with \"%s\"; save the array with numpy.save", Excerpt(start)));
}

absl::StatusOr<Bytes> ReadHeaderPart(InputFile& file, size_t count) {
  PHASOR_ASSIGN_OR_RETURN(Bytes bytes, file.Read(count));
  if (bytes.size() < count) return absl::InvalidArgumentError("truncated within its header");
  return bytes;
}

// The Python dictionary that follows the magic string, the version and its own length.
absl::StatusOr<Bytes> ReadDictionary(InputFile& file) {
  PHASOR_ASSIGN_OR_RETURN(const Bytes magic, file.Read(kMagic.size()));
  if (AsText(magic) != kMagic) return NotNpy(AsText(magic));
  PHASOR_ASSIGN_OR_RETURN(const Bytes version, ReadHeaderPart(file, 2));
  const int major = LoadElement<uint8_t>(version.data(), 0);
  if (major < 1 || major > 3) {
    return absl::InvalidArgumentError(
        absl::StrFormat("format version %d is unknown; versions 1 to 3 can be read", major));
  }
  PHASOR_ASSIGN_OR_RETURN(const Bytes length, ReadHeaderPart(file, major == 1 ? 2 : 4));
  const size_t size = major == 1 ? LoadElement<uint16_t>(length.data(), 0)
                                 : LoadElement<uint32_t>(length.data(), 0);
  if (size > kMaxHeaderSize) {
    return absl::InvalidArgumentError(
        absl::StrFormat("the header claims %d bytes; the limit is %d", size, kMaxHeaderSize));
  }
  return ReadHeaderPart(file, size);
}

// The rest of `dictionary` from the value of `key` on, or nothing.
absl::string_view ValueOf(absl::string_view dictionary, absl::string_view key) {
  for (const char* quote : {"'", "\""}) {
    const size_t place = dictionary.find(absl::StrCat(quote, key, quote));
    if (place == absl::string_view::npos) continue;
    absl::string_view rest =
        absl::StripLeadingAsciiWhitespace(dictionary.substr(place + key.size() + 2));
    if (absl::ConsumePrefix(&rest, ":")) return absl::StripLeadingAsciiWhitespace(rest);
  }
  return {};
}

std::optional<absl::string_view> Between(absl::string_view text, char open, char close) {
  const size_t end = text.find(close, 1);
  if (end == absl::string_view::npos || text.front() != open) return std::nullopt;
  return text.substr(1, end - 1);
}

absl::Status UnsupportedType(absl::string_view code) {
  const char* advice = "is not a numeric type; save numbers";
  if (code == "f12" || code == "f16" || code == "c24" || code == "c32") {
    advice = "is long double, which would lose precision; convert it to float64 or complex128";
  } else if (absl::StartsWith(code, "O")) {
    advice = "holds Python objects; convert them with astype(float) or astype(complex)";
  }
  return absl::InvalidArgumentError(absl::StrFormat("dtype '%s' %s", Excerpt(code), advice));
}

absl::Status ParseType(absl::string_view text, NpyHeader& header) {
  if (absl::StartsWith(text, "[")) {
    return absl::InvalidArgumentError("the dtype is structured; save one of its fields");
  }
  std::optional<absl::string_view> code = Between(text, '\'', '\'');
  if (!code) code = Between(text, '"', '"');
  if (!code || code->empty()) return DamagedHeader("descr");
  header.big_endian = code->front() == '>';
  if (absl::StrContains("<>|=", code->front())) code->remove_prefix(1);
  const auto* type = std::ranges::find(kNpyTypes, *code, [](const NpyType& known) {
    return absl::StrFormat("%c%d", known.kind, known.size);
  });
  if (type == kNpyTypes.end()) return UnsupportedType(*code);
  header.type = *type;
  return absl::OkStatus();
}

absl::StatusOr<std::vector<int64_t>> ParseShape(absl::string_view text) {
  const std::optional<absl::string_view> tuple = Between(text, '(', ')');
  if (!tuple) return DamagedHeader("shape");
  std::vector<int64_t> shape;
  for (const absl::string_view word : absl::StrSplit(*tuple, ',', absl::SkipWhitespace())) {
    // Python 2 wrote long integers with a suffix.
    const absl::string_view digits = absl::StripSuffix(absl::StripAsciiWhitespace(word), "L");
    if (shape.size() == kMaxNpyRank || !absl::SimpleAtoi(digits, &shape.emplace_back())) {
      return DamagedHeader("shape");
    }
  }
  return shape;
}

}  // namespace

absl::StatusOr<NpyHeader> ReadNpyHeader(InputFile& file) {
  PHASOR_ASSIGN_OR_RETURN(const Bytes bytes, ReadDictionary(file));
  const absl::string_view dictionary = AsText(bytes);
  NpyHeader header;
  PHASOR_RETURN_IF_ERROR(ParseType(ValueOf(dictionary, "descr"), header));
  const absl::string_view order = ValueOf(dictionary, "fortran_order");
  header.fortran_order = absl::StartsWith(order, "True");
  if (!header.fortran_order && !absl::StartsWith(order, "False")) {
    return DamagedHeader("fortran_order");
  }
  PHASOR_ASSIGN_OR_RETURN(header.shape, ParseShape(ValueOf(dictionary, "shape")));
  return header;
}

std::string FormatNpyHeader(const ArrayView& array) {
  const NpyType& type = *std::ranges::find(kNpyTypes, array.dtype, &NpyType::dtype);
  std::string dictionary = absl::StrFormat(
      "{'descr': '%c%c%d', 'fortran_order': False, 'shape': (%s%s), }", type.size == 1 ? '|' : '<',
      type.kind, type.size, absl::StrJoin(array.shape, ", "), array.shape.size() == 1 ? "," : "");
  const size_t unpadded = kMagic.size() + 4 + dictionary.size() + 1;
  dictionary.append(-unpadded % kHeaderAlignment, ' ').push_back('\n');
  return absl::StrFormat("%s%c%c%c%c%s", kMagic, 1, 0, dictionary.size() & 0xff,
                         dictionary.size() >> 8, dictionary);
}

}  // namespace phasor::files
