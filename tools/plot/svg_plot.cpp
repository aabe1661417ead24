#include "tools/plot/svg_plot.hpp"

#include <algorithm>
#include <cmath>

namespace foxhound::plot {
namespace {

constexpr double kPlotWidth = 860;
constexpr const char* kGridColour = "#ddd";
constexpr const char* kCurveColours[] = {"#0072b2", "#d55e00", "#009e73",
                                         "#cc79a7", "#e69f00", "#555"};

std::string attribute(const char* name, double value) {
  return std::string(" ") + name + "=\"" + std::to_string(std::lround(value)) + '"';
}

// Whole powers of ten that enclose its values.
class LogAxis {
 public:
  LogAxis(double start, double end) : start_(start), end_(end) {}

  void include(double value) {
    if (!(value > 0) || !std::isfinite(value)) return;
    lowest_ = std::min(lowest_, static_cast<int>(std::floor(std::log10(value))));
    highest_ = std::max({highest_, lowest_ + 1, static_cast<int>(std::ceil(std::log10(value)))});
  }

  double place(double value) const {
    const double share = value > 0 ? (std::log10(value) - lowest_) / (highest_ - lowest_) : 0;
    return start_ + std::clamp(share, 0.0, 1.0) * (end_ - start_);
  }

  template <class Visit>
  void for_each_tick(Visit visit) const {
    for (int power = lowest_; power <= highest_; ++power) {
      const bool is_short = power >= 0 && power <= 5;
      visit(place(std::pow(10, power)),
            is_short ? "1" + std::string(power, '0') : "1e" + std::to_string(power));
    }
  }

 private:
  double start_;
  double end_;
  int lowest_ = 99;
  int highest_ = -99;
};

}  // namespace

void SvgPlot::add_text(double x, double y, const std::string& text, const char* style) {
  body_ += "<text" + attribute("x", x) + attribute("y", y) + " style=\"" + style + "\">" + text +
           "</text>\n";
}

void SvgPlot::add_line(double x1, double y1, double x2, double y2, const char* colour, int width) {
  body_ += "<line" + attribute("x1", x1) + attribute("y1", y1) + attribute("x2", x2) +
           attribute("y2", y2) + attribute("stroke-width", width) + " stroke=\"" + colour +
           "\"/>\n";
}

void SvgPlot::add_bars(const std::string& title, const std::vector<Bar>& bars) {
  constexpr double kLeft = 330;
  constexpr double kRow = 26;
  add_text(20, height_ + 28, title, "font-weight:bold");
  const double top = height_ + 44;
  const double bottom = top + kRow * static_cast<double>(bars.size());
  LogAxis axis(kLeft, kPlotWidth - 40);
  axis.include(1);
  for (const Bar& bar : bars) axis.include(std::max(bar.value, bar.mark));
  axis.for_each_tick([&](double x, const std::string& name) {
    add_line(x, top, x, bottom, kGridColour, 1);
    add_text(x, bottom + 16, name, "text-anchor:middle");
  });
  double y = top + kRow / 2;
  for (const Bar& bar : bars) {
    add_text(kLeft - 8, y + 4, bar.label, "text-anchor:end");
    add_line(kLeft, y, axis.place(bar.value), y, kCurveColours[0], 14);
    add_line(axis.place(bar.mark), y - 11, axis.place(bar.mark), y + 11, kCurveColours[1], 3);
    y += kRow;
  }
  height_ = bottom + 30;
}

void SvgPlot::add_curves(const std::string& title, const std::string& x_label,
                         const std::vector<Curve>& curves) {
  constexpr double kLeft = 80;
  constexpr double kRight = kPlotWidth - 230;
  add_text(20, height_ + 28, title, "font-weight:bold");
  const double top = height_ + 48;
  const double bottom = top + 300;
  LogAxis across(kLeft, kRight);
  LogAxis up(bottom, top);
  for (const Curve& curve : curves) {
    for (const auto& [x, y] : curve.points) {
      across.include(x);
      up.include(y);
    }
  }
  across.for_each_tick([&](double x, const std::string& name) {
    add_line(x, top, x, bottom, kGridColour, 1);
    add_text(x, bottom + 16, name, "text-anchor:middle");
  });
  up.for_each_tick([&](double y, const std::string& name) {
    add_line(kLeft, y, kRight, y, kGridColour, 1);
    add_text(kLeft - 8, y + 4, name, "text-anchor:end");
  });
  add_text((kLeft + kRight) / 2, bottom + 36, x_label, "text-anchor:middle");
  for (size_t c = 0; c < curves.size(); ++c) {
    const char* colour = kCurveColours[c % std::size(kCurveColours)];
    const auto& points = curves[c].points;
    for (size_t i = 1; i < points.size(); ++i) {
      add_line(across.place(points[i - 1].first), up.place(points[i - 1].second),
               across.place(points[i].first), up.place(points[i].second), colour, 2);
    }
    const double y = top + 10 + 22 * static_cast<double>(c);
    add_line(kRight + 20, y, kRight + 44, y, colour, 3);
    add_text(kRight + 52, y + 4, curves[c].label, "text-anchor:start");
  }
  height_ = bottom + 50;
}

std::string SvgPlot::document() const {
  return "<svg xmlns=\"http://www.w3.org/2000/svg\"" + attribute("width", kPlotWidth) +
         attribute("height", height_) + " font-family=\"sans-serif\" font-size=\"13\">\n" +
         "<rect width=\"100%\" height=\"100%\" fill=\"white\"/>\n" + body_ + "</svg>\n";
}

}  // namespace foxhound::plot
