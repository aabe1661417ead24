// GCC 12's std::filesystem::path writes narrow names as UTF-8, but reads them through mbrtowc,
// which knows no UTF-8 in Windows's old C library. The linker puts this in its place.
#include <boost/nowide/utf/utf.hpp>
#include <cwchar>

extern "C" size_t __wrap_mbrtowc(wchar_t* unit, const char* bytes, size_t count, mbstate_t* state) {
  namespace utf = boost::nowide::utf;
  if (*state != 0) {
    *unit = static_cast<wchar_t>(*state);
    *state = 0;
    return 1;
  }
  const char* end = bytes;
  const utf::code_point letter = utf::utf_traits<char>::decode(end, bytes + count);
  if (!utf::is_valid_codepoint(letter)) {
    // A failure would make the path throw, where its user expects at worst a missing file.
    *unit = static_cast<unsigned char>(*bytes);
    return 1;
  }
  wchar_t units[2] = {};
  utf::utf_traits<wchar_t>::encode(letter, units);
  *unit = units[0];
  // The second half of a surrogate pair waits for the next call, with the last byte.
  *state = units[1];
  return end - bytes - (units[1] != 0 ? 1 : 0);
}
