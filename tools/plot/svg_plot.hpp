// Charts of positive numbers, on logarithmic axes.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "book/io/output_file.hpp"

namespace foxhound::plot {

inline constexpr FileKind kSvgKind{
    "an SVG plot", [](std::string_view start) { return text_starts_with(start, "<svg"); }};

struct Bar {
  std::string label;
  double value;
  double mark;  // A value to compare with, drawn as a tick.
};

struct Curve {
  std::string label;
  std::vector<std::pair<double, double>> points;
};

// Panels, one below another. All text is the program's own.
class SvgPlot {
 public:
  void add_bars(const std::string& title, const std::vector<Bar>& bars);
  void add_curves(const std::string& title, const std::string& x_label,
                  const std::vector<Curve>& curves);

  std::string document() const;

 private:
  void add_text(double x, double y, const std::string& text, const char* style);
  void add_line(double x1, double y1, double x2, double y2, const char* colour, int width);

  std::string body_;
  double height_ = 0;
};

}  // namespace foxhound::plot
