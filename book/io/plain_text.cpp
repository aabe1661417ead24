#include "book/io/plain_text.hpp"

#include <optional>

#include "engine/core/utf8.hpp"

namespace foxhound {
namespace {

std::optional<std::string_view> plain_spelling(char32_t character) {
  constexpr std::pair<std::u32string_view, std::string_view> kSpellings[] = {
      {U"\u00A0\u2002\u2003\u2007\u2009\u202F\u3000", " "},
      {U"\u00AD\u200B\u200E\u200F\u2060\uFEFF♙♟", ""},
      {U"‐‑‒–—−", "-"},
      {U"“”„", "\""},
      {U"…", "..."},
      {U"½", "1/2"},
      {U"×", "x"},
      {U"†‡", "+"},
      {U"♔♚", "K"},
      {U"♕♛", "Q"},
      {U"♖♜", "R"},
      {U"♗♝", "B"},
      {U"♘♞", "N"},
  };
  if (character < 0x80) return std::nullopt;
  for (const auto& [characters, spelling] : kSpellings) {
    if (characters.find(character) != std::u32string_view::npos) return spelling;
  }
  return std::nullopt;
}

}  // namespace

bool is_ascii(std::string_view text) {
  unsigned char all_bits = 0;
  for (const char letter : text) all_bits |= static_cast<unsigned char>(letter);
  return all_bits < 0x80;
}

std::string as_utf8(std::string_view text) {
  if (is_ascii(text)) return std::string(text);
  std::string utf8;
  while (!text.empty()) append_utf8(utf8, take_character(text));
  return utf8;
}

std::string without_typography(std::string_view text) {
  std::string plain;
  while (!text.empty()) {
    const char32_t character = take_character(text);
    if (const auto spelling = plain_spelling(character)) {
      plain += *spelling;
    } else {
      append_utf8(plain, character);
    }
  }
  return plain;
}

}  // namespace foxhound
