#include "book/io/byte_stream.hpp"
#include "engine/core/input_error.hpp"
#include "engine/core/utf8.hpp"

namespace foxhound {
namespace {

class Utf16Stream final : public ByteStream {
 public:
  Utf16Stream(std::unique_ptr<ByteStream> source, bool big_endian)
      : ByteStream(source->name()), source_(std::move(source)), big_endian_(big_endian) {}

 private:
  static constexpr int kNoByte = -1;

  std::string_view read_chunk() override {
    output_.clear();
    while (output_.empty()) {
      const std::string_view input = source_->read();
      if (input.empty() && first_byte_ != kNoByte) {
        throw InputError(name() + " ends in the middle of a UTF-16 character");
      }
      if (input.empty()) break;
      for (const char byte : input) add_byte(static_cast<unsigned char>(byte));
    }
    return output_;
  }

  void add_byte(int byte) {
    const int first = std::exchange(first_byte_, first_byte_ == kNoByte ? byte : kNoByte);
    if (first != kNoByte) add_unit(big_endian_ ? first << 8 | byte : byte << 8 | first);
  }

  void add_unit(char32_t unit) {
    const bool is_high = unit >= 0xD800 && unit < 0xDC00;
    const bool is_low = unit >= 0xDC00 && unit < 0xE000;
    const char32_t high = std::exchange(high_surrogate_, is_high ? unit : 0);
    if (high != 0 && is_low) {
      append_utf8(output_, 0x10000 + ((high - 0xD800) << 10) + (unit - 0xDC00));
      return;
    }
    if (high != 0 || is_low) append_utf8(output_, kReplacementCharacter);
    if (!is_high && !is_low) append_utf8(output_, unit);
  }

  std::unique_ptr<ByteStream> source_;
  bool big_endian_;
  int first_byte_ = kNoByte;
  char32_t high_surrogate_ = 0;
  std::string output_;
};

}  // namespace

std::unique_ptr<ByteStream> narrowed(std::unique_ptr<ByteStream> source) {
  if (source->starts_with({"\xFF\xFE\0\0", 4}) || source->starts_with({"\0\0\xFE\xFF", 4})) {
    throw InputError(source->name() + " is in UTF-32: save it as UTF-8");
  }
  const bool big_endian = source->starts_with("\xFE\xFF");
  if (!big_endian && !source->starts_with("\xFF\xFE")) return source;
  return std::make_unique<Utf16Stream>(std::move(source), big_endian);
}

}  // namespace foxhound
