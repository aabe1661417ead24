#include "engine/core/text.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>

#include "engine/core/input_error.hpp"

namespace foxhound {

std::string_view trim(std::string_view text) {
  while (!text.empty() && is_space(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_space(text.back())) text.remove_suffix(1);
  return text;
}

std::string_view take_word(std::string_view& text) {
  while (!text.empty() && is_space(text.front())) text.remove_prefix(1);
  size_t length = 0;
  while (length < text.size() && !is_space(text[length])) ++length;
  const std::string_view word = text.substr(0, length);
  text.remove_prefix(length);
  return word;
}

std::string_view take_operation(std::string_view& text) {
  size_t length = 0;
  for (bool quoted = false; length < text.size() && (quoted || text[length] != ';'); ++length) {
    quoted ^= text[length] == '"';
  }
  const std::string_view operation = text.substr(0, length);
  text.remove_prefix(std::min(length + 1, text.size()));
  return operation;
}

std::vector<std::string_view> split_words(std::string_view text) {
  std::vector<std::string_view> words;
  for (auto word = take_word(text); !word.empty(); word = take_word(text)) words.push_back(word);
  return words;
}

bool equals_ignoring_case(std::string_view a, std::string_view b) {
  return std::equal(a.begin(), a.end(), b.begin(), b.end(),
                    [](char x, char y) { return to_lower(x) == to_lower(y); });
}

std::optional<int64_t> parse_integer(std::string_view text) {
  int64_t value = 0;
  const char* end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data(), end, value);
  if (error != std::errc{} || stop != end) return std::nullopt;
  return value;
}

std::optional<double> parse_real(std::string_view text) {
  double value = 0;
  const char* end = text.data() + text.size();
  const auto [stop, error] =
      std::from_chars(text.data() + (text.starts_with('+') ? 1 : 0), end, value);
  if (error != std::errc{} || stop != end || std::isnan(value)) return std::nullopt;
  return value;
}

int64_t parse_within(std::string_view what, std::string_view text, int64_t lowest,
                     int64_t highest) {
  const std::optional<int64_t> value = parse_integer(text);
  if (value && *value >= lowest && *value <= highest) return *value;
  throw InputError(std::string(what) + " is " + in_quotes(text) + ", not a whole number from " +
                   std::to_string(lowest) + " to " + std::to_string(highest));
}

size_t parse_choice(std::string_view what, std::string_view text,
                    const std::vector<std::string_view>& choices) {
  for (size_t number = 0; number < choices.size(); ++number) {
    if (equals_ignoring_case(text, choices[number])) return number;
  }
  throw InputError(std::string(what) + " is " + in_quotes(text) + ", not one of " +
                   joined(choices, ", "));
}

Side parse_side(std::string_view text, std::string_view first, std::string_view second) {
  text = trim(text);
  if (equals_ignoring_case(text, first)) return Side::kFirst;
  if (equals_ignoring_case(text, second)) return Side::kSecond;
  throw InputError("the side to move is " + in_quotes(text) + ", not " + std::string(first) +
                   " or " + std::string(second));
}

std::optional<Square> parse_square(std::string_view text) {
  if (text.size() != 2) return std::nullopt;
  const int file = to_lower(text[0]) - 'a';
  const int rank = text[1] - '1';
  if (file < 0 || file > 7 || rank < 0 || rank > 7) return std::nullopt;
  return square_at(file, rank);
}

std::string square_name(Square square) {
  return {static_cast<char>('a' + file_of(square)), static_cast<char>('1' + rank_of(square))};
}

std::string in_quotes(std::string_view text) {
  constexpr size_t kLongest = 200;
  std::string result = "'";
  for (const char letter : text.substr(0, kLongest)) {
    const auto byte = static_cast<unsigned char>(letter);
    result += byte < 0x20 || byte == 0x7F ? '?' : letter;
  }
  return result + (text.size() > kLongest ? "...'" : "'");
}

}  // namespace foxhound
