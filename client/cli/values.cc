#include "client/cli/values.h"

#include <algorithm>
#include <string>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "base/status_macros.h"
#include "client/cli/text.h"

namespace phasor::cli {
namespace {

// Reads `a+b` or `b`: what comes before a complex number's `j`.
std::optional<Scalar> ParseComplex(const std::string& text) {
  size_t sign = text.find_last_of("+-");
  while (sign != std::string::npos && sign > 0 && text[sign - 1] == 'e') {
    sign = text.find_last_of("+-", sign - 1);
  }
  const bool has_sign = sign != std::string::npos;
  const std::string real_text = has_sign ? text.substr(0, sign) : "";
  const std::string imag_text = has_sign ? text.substr(sign + 1) : text;
  double real = 0;
  double imag = 1;
  if (!real_text.empty() && !absl::SimpleAtod(real_text, &real)) return std::nullopt;
  if (!imag_text.empty() && !absl::SimpleAtod(imag_text, &imag)) return std::nullopt;
  return std::complex<double>(real, has_sign && text[sign] == '-' ? -imag : imag);
}

std::optional<bool> ParseBool(std::string_view text) {
  const std::string word = absl::AsciiStrToLower(Trimmed(text));
  if (word != "true" && word != "false") return std::nullopt;
  return word == "true";
}

// Collects the numbers of a list in order, and its shape from its brackets.
class ListReader {
 public:
  explicit ListReader(std::string_view text) : rest_(text) {}

  absl::Status Read() {
    PHASOR_RETURN_IF_ERROR(ReadItems(0));
    if (!rest_.empty()) return Unexpected();
    // Brackets round the whole list add no axis.
    if (shape_.size() > 1 && shape_[0] == 1) shape_.erase(shape_.begin());
    return absl::OkStatus();
  }

  const std::vector<int64_t>& shape() const { return shape_; }
  const std::vector<Scalar>& numbers() const { return numbers_; }
  bool all_bools() const { return all_bools_; }

 private:
  static constexpr size_t kDeepest = 32;

  absl::Status ReadItems(size_t depth) {
    if (depth > kDeepest) return absl::InvalidArgumentError("the brackets are nested too deeply");
    if (depth == shape_.size()) {
      if (!numbers_.empty()) return Ragged();
      shape_.push_back(0);
    }
    int64_t count = 0;
    do {
      PHASOR_RETURN_IF_ERROR(ReadItem(depth));
      ++count;
    } while (Skip(','));
    if (shape_[depth] != 0 && shape_[depth] != count) return Ragged();
    shape_[depth] = count;
    return absl::OkStatus();
  }

  absl::Status ReadItem(size_t depth) {
    if (Skip('[')) {
      PHASOR_RETURN_IF_ERROR(ReadItems(depth + 1));
      return Skip(']') ? absl::OkStatus() : Unexpected();
    }
    if (depth + 1 != shape_.size()) return Ragged();
    const std::string_view word = rest_.substr(0, rest_.find_first_of(",]"));
    const std::optional<Scalar> number = ParseNumber(word);
    if (!number) {
      return absl::InvalidArgumentError(
          absl::StrCat("item ", numbers_.size() + 1, " is ", Quoted(word),
                       "; write numbers such as 3, -0.5 or 1+2j, with commas between them"));
    }
    numbers_.push_back(*number);
    all_bools_ = all_bools_ && ParseBool(word).has_value();
    rest_.remove_prefix(word.size());
    return absl::OkStatus();
  }

  bool Skip(char mark) {
    while (!rest_.empty() && absl::ascii_isspace(rest_.front())) rest_.remove_prefix(1);
    if (!rest_.starts_with(mark)) return false;
    rest_.remove_prefix(1);
    return true;
  }

  absl::Status Unexpected() const {
    return absl::InvalidArgumentError(
        rest_.empty() ? "a closing bracket is missing"
                      : absl::StrCat("expected a comma or the end at ", Quoted(rest_)));
  }

  static absl::Status Ragged() {
    return absl::InvalidArgumentError("the rows differ in length; write them as in [[1,2],[3,4]]");
  }

  std::string_view rest_;
  std::vector<int64_t> shape_;
  std::vector<Scalar> numbers_;
  bool all_bools_ = true;
};

// Requires that T holds each of the list's numbers.
template <typename T>
Array Pack(const ListReader& list) {
  std::vector<T> elements;
  const auto append = [&elements]<typename From>(From value) {
    if constexpr (std::is_constructible_v<T, From>) elements.push_back(static_cast<T>(value));
  };
  for (const Scalar& number : list.numbers()) std::visit(append, number);
  return {std::move(elements), list.shape()};
}

}  // namespace

std::optional<Scalar> ParseNumber(std::string_view text) {
  std::string word = absl::AsciiStrToLower(Trimmed(text));
  if (word.starts_with('(') && word.ends_with(')')) word = word.substr(1, word.size() - 2);
  if (const std::optional<bool> flag = ParseBool(word)) return int64_t{*flag};
  if (int64_t integer = 0; absl::SimpleAtoi(word, &integer)) return integer;
  if (double real = 0; absl::SimpleAtod(word, &real)) return real;
  if (!word.ends_with('j') && !word.ends_with('i')) return std::nullopt;
  word.pop_back();
  return ParseComplex(word);
}

absl::StatusOr<Array> ParseValues(std::string_view text) {
  ListReader list(text);
  PHASOR_RETURN_IF_ERROR(list.Read());
  if (list.all_bools()) {
    const Array bytes = Pack<uint8_t>(list);
    return Array::CopyOf({DType::kBool, bytes.shape(), bytes.data(), bytes.size_bytes()});
  }
  const Scalar& widest = *std::ranges::max_element(list.numbers(), {}, &Scalar::index);
  return std::visit([&list]<typename T>(T) { return Pack<T>(list); }, widest);
}

}  // namespace phasor::cli
