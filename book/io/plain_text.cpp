#include "book/io/plain_text.hpp"

#include <algorithm>
#include <bit>
#include <boost/locale/utf.hpp>

#include "book/io/byte_stream.hpp"
#include "book/io/decoder.hpp"
#include "engine/core/input_error.hpp"

namespace foxhound {
namespace {

std::unique_ptr<Decoder> decoder_for(const std::string& charset, size_t unit) {
  std::unique_ptr<Decoder> decoder = open_decoder(charset, unit);
  if (!decoder) throw InputError("the charset " + in_quotes(charset) + " is unknown");
  return decoder;
}

class DecodedStream final : public ByteStream {
 public:
  DecodedStream(std::unique_ptr<ByteStream> source, const std::string& charset, size_t unit)
      : ByteStream(source->name()),
        source_(std::move(source)),
        decoder_(decoder_for(charset, unit)) {}

 private:
  std::string_view read_chunk() override {
    for (auto chunk = source_->read(); !chunk.empty(); chunk = source_->read()) {
      text_ = decoder_->take(bytes_.append(chunk));
      if (!text_.empty()) return text_;
    }
    if (!bytes_.empty()) throw InputError(name() + " ends in the middle of a character");
    return {};
  }

  std::unique_ptr<ByteStream> source_;
  std::unique_ptr<Decoder> decoder_;
  std::string bytes_;
  std::string text_;
};

std::string_view plain_spelling(std::string_view character) {
  constexpr std::pair<std::string_view, std::string_view> kSpellings[] = {
      {"\u00A0\u2002\u2003\u2007\u2009\u202F\u3000", " "},
      {"\u00AD\u200B\u200E\u200F\u2060\uFEFF♙♟", ""},
      {"‐‑‒–—−", "-"},
      {"“”„", "\""},
      {"…", "..."},
      {"½", "1/2"},
      {"×", "x"},
      {"†‡", "+"},
      {"♔♚", "K"},
      {"♕♛", "Q"},
      {"♖♜", "R"},
      {"♗♝", "B"},
      {"♘♞", "N"},
  };
  for (const auto& [characters, spelling] : kSpellings) {
    if (characters.find(character) != std::string_view::npos) return spelling;
  }
  return character;
}

}  // namespace

std::unique_ptr<ByteStream> narrowed(std::unique_ptr<ByteStream> source) {
  using namespace std::string_view_literals;
  constexpr std::pair<std::string_view, const char*> kByteOrderMarks[] = {
      {"\xFF\xFE\0\0"sv, "UTF-32LE"},
      {"\0\0\xFE\xFF"sv, "UTF-32BE"},
      {"\xFF\xFE", "UTF-16LE"},
      {"\xFE\xFF", "UTF-16BE"}};
  for (const auto& [mark, charset] : kByteOrderMarks) {
    if (source->starts_with(mark))
      return std::make_unique<DecodedStream>(std::move(source), charset, mark.size());
  }
  return source;
}

bool is_ascii(std::string_view text) {
  unsigned char all_bits = 0;
  for (const char letter : text) all_bits |= static_cast<unsigned char>(letter);
  return all_bits < 0x80;
}

bool is_utf8(std::string_view text) {
  namespace utf = boost::locale::utf;
  for (auto next = text.begin(); next != text.end();) {
    if (!utf::is_valid_codepoint(utf::utf_traits<char>::decode(next, text.end()))) return false;
  }
  return true;
}

std::string decoded(std::string_view text, const std::string& charset) {
  std::string bytes(text);
  std::string utf8 = decoder_for(charset, 1)->take(bytes);
  if (!bytes.empty()) utf8 += kReplacementCharacter;
  return utf8;
}

std::string as_utf8(std::string_view text) {
  return is_utf8(text) ? std::string(text) : decoded(text, "CP1252");
}

std::string without_typography(std::string_view text) {
  const std::string utf8 = as_utf8(text);
  std::string plain;
  for (std::string_view rest = utf8; !rest.empty();) {
    const int length = std::countl_one(static_cast<unsigned char>(rest.front()));
    const std::string_view character = rest.substr(0, std::max(length, 1));
    plain += length == 0 ? character : plain_spelling(character);
    rest.remove_prefix(character.size());
  }
  return plain;
}

}  // namespace foxhound
