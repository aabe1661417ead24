#include "tools/life/life_picture.hpp"

#include <zlib.h>

#include <new>

namespace foxhound::plot {
namespace {

std::string big_endian(uint64_t value, int bytes = 4) {
  std::string text;
  while (bytes-- > 0) text += static_cast<char>(value >> 8 * bytes);
  return text;
}

std::string png_chunk(const char* type, const std::string& data) {
  const std::string body = type + data;
  const uLong check = crc32_z(0, reinterpret_cast<const Bytef*>(body.data()), body.size());
  return big_endian(data.size()) + body + big_endian(check);
}

class Camera {
 public:
  explicit Camera(const life::Box& view)
      : view_(view),
        zoom_(clamped<int64_t>(kPleasantSide / greater(view.width, view.height), 1, kLargestZoom)),
        shrink_((greater(view.width, view.height) + kLongestSide - 1) / kLongestSide) {}

  int64_t width() const { return end_pixel(view_.width); }
  int64_t height() const { return end_pixel(view_.height); }

  // Rows of a filter byte and a bit a pixel, compressed.
  std::string shot(const life::Field& field) const {
    const int64_t stride = 1 + (width() + 7) / 8;
    std::vector<Bytef> rows(stride * height(), 0xFF);
    for (int64_t y = 0; y < height(); ++y) rows[y * stride] = 0;
    field.for_each_run([&](int64_t left, int64_t top, int64_t length) {
      left -= view_.left;
      top -= view_.top;
      for (int64_t y = first_pixel(top); y < end_pixel(top + 1); ++y) {
        for (int64_t x = first_pixel(left); x < end_pixel(left + length); ++x)
          rows[y * stride + 1 + x / 8] &= ~(0x80U >> x % 8);
      }
    });
    uLongf size = compressBound(rows.size());
    std::string packed(size, '\0');
    if (compress(reinterpret_cast<Bytef*>(packed.data()), &size, rows.data(), rows.size()) != Z_OK)
      throw std::bad_alloc();
    packed.resize(size);
    return packed;
  }

 private:
  static constexpr int64_t kPleasantSide = 800;
  static constexpr int64_t kLargestZoom = 16;
  static constexpr int64_t kLongestSide = 4096;

  int64_t first_pixel(int64_t cell) const { return cell * zoom_ / shrink_; }
  int64_t end_pixel(int64_t cells) const { return (cells * zoom_ + shrink_ - 1) / shrink_; }

  life::Box view_;
  int64_t zoom_;
  int64_t shrink_;
};

}  // namespace

std::string life_png(std::span<const life::Field> frames, life::Box view) {
  constexpr int kFramesASecond = 20;
  const Camera camera(view.is_empty() ? life::Box{0, 0, 1, 1} : view);
  const std::string size = big_endian(camera.width()) + big_endian(camera.height());
  const bool is_animated = frames.size() > 1;
  std::string png =
      "\x89PNG\r\n\x1A\n" + png_chunk("IHDR", size + big_endian(1, 1) + big_endian(0));
  if (is_animated) png += png_chunk("acTL", big_endian(frames.size()) + big_endian(0));
  uint32_t sequence = 0;
  for (const life::Field& frame : frames) {
    if (is_animated) {
      png += png_chunk("fcTL", big_endian(sequence++) + size + big_endian(0, 8) + big_endian(1, 2) +
                                   big_endian(kFramesASecond, 2) + big_endian(0, 2));
    }
    png += &frame == frames.data() ? png_chunk("IDAT", camera.shot(frame))
                                   : png_chunk("fdAT", big_endian(sequence++) + camera.shot(frame));
  }
  return png + png_chunk("IEND", "");
}

}  // namespace foxhound::plot
