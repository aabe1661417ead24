// Small pieces of text handling that every reader needs.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <functional>
#include "engine/core/move.hpp"
#include "engine/core/square.hpp"

namespace foxhound {

// NUL counts as white space, as files from some programs end their lines with it.
constexpr bool is_space(char letter) {
  return letter == ' ' || letter == '\0' || (letter >= '\t' && letter <= '\r');
}

constexpr char to_lower(char letter) {
  return letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
}

std::string_view trim(std::string_view text);

// Removes the first word from `text` and returns it; empty when there is none.
std::string_view take_word(std::string_view& text);

// Removes the text up to the next semicolon outside quotes, and returns it.
std::string_view take_operation(std::string_view& text);

std::vector<std::string_view> split_words(std::string_view text);

bool equals_ignoring_case(std::string_view a, std::string_view b);

// The whole text as a decimal number, if it is one that fits.
std::optional<int64_t> parse_integer(std::string_view text);

// The same, with a fraction or an exponent. It may be infinite.
std::optional<double> parse_real(std::string_view text);

// These two read the value of a setting. Their InputError names it as `what`.
int64_t parse_within(std::string_view what, std::string_view text, int64_t lowest, int64_t highest);
// Its index, in either case.
size_t parse_choice(std::string_view what, std::string_view text,
                    const std::vector<std::string_view>& choices);

template <class Texts>
std::string joined(const Texts& texts, std::string_view separator) {
  std::string all;
  for (const auto& text : texts) all.append(separator).append(text);
  return all.erase(0, separator.size());
}

// The whole text as one of two names, in either case. Throws InputError.
Side parse_side(std::string_view text, std::string_view first, std::string_view second);

std::optional<Square> parse_square(std::string_view text);
std::string square_name(Square square);

// A text for the file formats in engine/, which opens no file itself.
struct TextSource {
  std::string name;  // For messages.
  // The next line or chunk, valid until the next call. Nothing at the end.
  std::function<std::optional<std::string_view>()> next;
};

}  // namespace foxhound
