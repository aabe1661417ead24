#include <iconv.h>

#include <cerrno>
#include <cstdint>

#include "book/io/decoder.hpp"

namespace foxhound {
namespace {

class IconvDecoder final : public Decoder {
 public:
  IconvDecoder(iconv_t conversion, size_t unit) : iconv_(conversion), unit_(unit) {}
  IconvDecoder(const IconvDecoder&) = delete;
  IconvDecoder& operator=(const IconvDecoder&) = delete;
  ~IconvDecoder() override { iconv_close(iconv_); }

  std::string take(std::string& bytes) override {
    std::string text;
    char* from = bytes.data();
    size_t left = bytes.size();
    for (int fault = 0; left > 0 && fault != EINVAL;) {
      char buffer[4096];
      char* to = buffer;
      size_t room = sizeof(buffer);
      fault = iconv(iconv_, &from, &left, &to, &room) == SIZE_MAX ? errno : 0;
      text.append(buffer, to);
      if (fault != EILSEQ) continue;
      text += kReplacementCharacter;
      from += unit_;
      left -= unit_;
    }
    bytes.erase(0, bytes.size() - left);
    return text;
  }

 private:
  iconv_t iconv_;
  size_t unit_;
};

}  // namespace

std::unique_ptr<Decoder> open_decoder(const std::string& charset, size_t unit) {
  iconv_t conversion = iconv_open("UTF-8", charset.c_str());
  if (reinterpret_cast<intptr_t>(conversion) == -1) return nullptr;
  return std::make_unique<IconvDecoder>(conversion, unit);
}

}  // namespace foxhound
