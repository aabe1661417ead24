#include <windows.h>

#include <boost/nowide/convert.hpp>
#include <cctype>

#include "book/io/decoder.hpp"
#include "engine/core/text.hpp"

namespace foxhound {
namespace {

// Zero if there is none.
UINT code_page_of(const std::string& charset) {
  constexpr std::pair<std::string_view, UINT> kNamed[] = {
      {"utf8", CP_UTF8}, {"ascii", 20127},     {"usascii", 20127}, {"latin1", 28591},
      {"latin2", 28592}, {"shiftjis", 932},    {"sjis", 932},      {"eucjp", 20932},
      {"gb2312", 936},   {"gbk", 936},         {"euccn", 936},     {"gb18030", 54936},
      {"euckr", 949},    {"ksc56011987", 949}, {"big5", 950},      {"koi8r", 20866}};
  constexpr std::pair<std::string_view, UINT> kNumbered[] = {
      {"cp", 0}, {"windows", 0}, {"iso8859", 28590}};
  std::string name;
  for (const unsigned char letter : charset) {
    if (std::isalnum(letter) != 0) name += static_cast<char>(std::tolower(letter));
  }
  for (const auto& [known, page] : kNamed) {
    if (name == known) return page;
  }
  for (const auto& [prefix, first] : kNumbered) {
    if (name.starts_with(prefix))
      return first + parse_integer(name.substr(prefix.size())).value_or(0);
  }
  return 0;
}

class CodePageDecoder final : public Decoder {
 public:
  explicit CodePageDecoder(UINT page) : page_(page) {}

  std::string take(std::string& bytes) override {
    std::wstring wide(bytes.size(), L'\0');
    const auto size = static_cast<int>(bytes.size());
    wide.resize(MultiByteToWideChar(page_, 0, bytes.data(), size, wide.data(), size));
    bytes.clear();
    return boost::nowide::narrow(wide);
  }

 private:
  UINT page_;
};

// Windows has no code page for UTF-16 or UTF-32.
template <class Unit>
class UnitDecoder final : public Decoder {
 public:
  explicit UnitDecoder(bool is_big_endian) : is_big_endian_(is_big_endian) {}

  std::string take(std::string& bytes) override {
    std::basic_string<Unit> units(bytes.size() / sizeof(Unit), 0);
    for (size_t i = 0; i < units.size() * sizeof(Unit); ++i) {
      const size_t place = (is_big_endian_ ? ~i : i) % sizeof(Unit);
      units[i / sizeof(Unit)] |= Unit{static_cast<unsigned char>(bytes[i])} << 8 * place;
    }
    if (sizeof(Unit) == 2 && !units.empty() && IS_HIGH_SURROGATE(units.back())) units.pop_back();
    bytes.erase(0, units.size() * sizeof(Unit));
    return boost::nowide::utf::convert_string<char>(units.data(), units.data() + units.size());
  }

 private:
  bool is_big_endian_;
};

}  // namespace

std::unique_ptr<Decoder> open_decoder(const std::string& charset, size_t unit) {
  if (unit == 2) return std::make_unique<UnitDecoder<char16_t>>(charset.ends_with("BE"));
  if (unit == 4) return std::make_unique<UnitDecoder<char32_t>>(charset.ends_with("BE"));
  const UINT page = code_page_of(charset);
  return IsValidCodePage(page) != 0 ? std::make_unique<CodePageDecoder>(page) : nullptr;
}

}  // namespace foxhound
