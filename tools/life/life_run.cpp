#include "tools/life/life_run.hpp"

#include <filesystem>

#include "book/io/line_reader.hpp"
#include "book/io/output_file.hpp"
#include "engine/core/stopwatch.hpp"
#include "engine/core/text.hpp"
#include "gpu/life/gpu_stepper.hpp"
#include "protocol/service/reporting/log.hpp"
#include "tools/life/life_picture.hpp"

namespace foxhound {
namespace {

life::Pattern soup_pattern(const LifeSoup& wanted, life::World world) {
  const auto [width, height, edges, seed] = wanted;
  if (edges != LifeSoup::Edges::kNone)
    world = {world.rule, width, height, edges == LifeSoup::Edges::kTorus};
  const life::Box box{-(width / 2), -(height / 2), width, height};
  life::Field soup = life::random_soup(box, seed);
  const life::Box whole = box_in(world, box);
  if (whole.width == width && whole.height == height) return {world, std::move(soup)};
  life::Pattern pattern{world, life::Field(whole)};
  soup.for_each_run(
      [&](int64_t x, int64_t y, int64_t length) { pattern.field.fill(x, y, length); });
  return pattern;
}

life::Pattern first_pattern(const LifeSettings& settings) {
  if (settings.soup) return soup_pattern(*settings.soup, settings.world.value_or(life::World{}));
  LineReader lines(settings.input);
  Warnings warnings;
  life::Pattern pattern = life::read_pattern(plain_lines(lines), {settings.world}, warnings);
  for (const std::string& warning : warnings) log_warning(warning);
  return pattern;
}

constexpr FileKind kPngKind{"a PNG picture",
                            [](std::string_view start) { return start.starts_with("\x89PNG"); }};
constexpr FileKind kRleKind{"an RLE pattern", [](std::string_view start) {
                              return text_starts_with(start, "#CXRLE") ||
                                     start.starts_with("x = ") ||
                                     start.find("\nx = ") != std::string_view::npos;
                            }};

// The states that --output shows.
class LifeFilm {
 public:
  explicit LifeFilm(const LifeSettings& settings) : path_(settings.output) {
    constexpr int64_t kUsualFrames = 100;
    const std::string kind = path_ ? std::filesystem::path(*path_).extension().string() : "";
    const bool is_animated = equals_ignoring_case(kind, ".apng");
    is_picture_ = is_animated || equals_ignoring_case(kind, ".png");
    if (path_ && !is_picture_ && !equals_ignoring_case(kind, ".rle") && *path_ != "-")
      throw InputError("--output must end in .rle, .png or .apng, or be `-`");
    if (settings.frames && !is_animated) throw InputError("--frames needs an .apng --output");
    if (is_animated)
      frames_ = lesser(settings.frames.value_or(kUsualFrames), settings.generations + 1);
    if (!path_ || *path_ == "-") return;
    check_outputs({settings.input}, {*path_});
    file_.emplace(*path_, is_picture_ ? kPngKind : kRleKind);
  }

  int64_t frames() const { return frames_; }

  void shoot(const life::Pattern& pattern) {
    constexpr size_t kMostWords = size_t{1} << 29;
    if (!is_picture_) return;
    words_ += pattern.field.shape().size();
    if (words_ > kMostWords)
      throw InputError("the frames need more than 4 GiB; give fewer --frames");
    view_ = view_.joined(box_in(pattern.world, pattern.field.live_box()));
    shots_.push_back(pattern.field);
  }

  void save(const life::Pattern& last, void (*print)(std::string_view)) {
    if (!path_) return;
    const std::string contents = is_picture_ ? plot::life_png(shots_, view_) : rle_of(last);
    if (!file_) return print(contents);
    file_->write(contents);
    file_->commit();
  }

 private:
  std::optional<std::string> path_;
  std::optional<WholeFile> file_;
  bool is_picture_ = false;
  int64_t frames_ = 1;
  std::vector<life::Field> shots_;
  life::Box view_;
  size_t words_ = 0;
};

}  // namespace

LifeReport run_life(const LifeSettings& settings, void (*print)(std::string_view)) {
  // The CPU is done with less before a GPU is open.
  constexpr double kUpdatesWorthAGpu = 1e11;
  const int64_t generations = settings.generations;
  LifeFilm film(settings);
  life::Pattern pattern = first_pattern(settings);
  const auto cells = static_cast<double>(pattern.field.box().width * pattern.field.box().height);
  const auto gpu = open_chosen_gpu(
      settings.device,
      cells >= 1 << 20 && cells * static_cast<double>(generations) >= kUpdatesWorthAGpu,
      [&] { return gpu::open_gpu_stepper(settings.device.gpu_id()); });
  const auto cpu = life::open_cpu_stepper(settings.device.threads);

  LifeReport report;
  for (int64_t frame = 0, done = 0; frame < film.frames(); ++frame) {
    const int64_t due =
        film.frames() == 1 ? generations : generations * frame / (film.frames() - 1);
    report.seconds += seconds_of([&] {
      report.cell_updates += advance(pattern.field, pattern.world, due - done, gpu ? *gpu : *cpu);
    });
    done = due;
    film.shoot(pattern);
  }
  pattern.generation += generations;
  film.save(pattern, print);
  report.population = pattern.field.population();
  if (gpu) report.kernel_seconds = gpu->kernel_seconds();
  return report;
}

}  // namespace foxhound
