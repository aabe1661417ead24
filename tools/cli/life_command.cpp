#include <filesystem>

#include "book/io/output_file.hpp"
#include "book/life/life_pattern.hpp"
#include "book/life/life_rule_text.hpp"
#include "engine/core/stopwatch.hpp"
#include "engine/core/text.hpp"
#include "gpu/life/gpu_stepper.hpp"
#include "tools/cli/commands.hpp"
#include "tools/cli/gpu_or_cpu.hpp"
#include "tools/cli/output.hpp"
#include "tools/cli/summary.hpp"
#include "tools/plot/life_picture.hpp"

namespace foxhound::cli {
namespace {

life::Pattern chosen_soup(const Arguments& arguments, const std::string& size,
                          const std::optional<life::World>& given) {
  const size_t cross = size.find_first_of("xX");
  const int64_t width = parse_integer(size.substr(0, cross)).value_or(0);
  const int64_t height = parse_integer(size.substr(cross + 1)).value_or(0);
  if (width < 1 || height < 1)
    throw InputError("--soup " + in_quotes(size) + " is not like 640x480");
  life::World world = given.value_or(life::World{});
  const size_t edges = arguments.choice("edges", {"torus", "walls", "none"}).value_or(0);
  if (arguments.text("rule").value_or("").find(':') == std::string::npos && edges != 2)
    world = {world.rule, width, height, edges == 0};
  const life::Box box{-(width / 2), -(height / 2), width, height};
  life::Field soup = life::random_soup(box, chosen_seed(arguments));
  const life::Box whole = box_in(world, box);
  if (whole.width == width && whole.height == height) return {world, std::move(soup)};
  life::Pattern pattern{world, life::Field(whole)};
  soup.for_each_run(
      [&](int64_t x, int64_t y, int64_t length) { pattern.field.fill(x, y, length); });
  return pattern;
}

life::Pattern chosen_pattern(const Arguments& arguments) {
  const std::optional<std::string> soup = arguments.text("soup");
  if (soup.has_value() != arguments.operands().empty())
    throw InputError("give either FILE or --soup");
  life::PatternOptions options;
  if (const auto rule = arguments.text("rule")) options.world = life::parse_world(*rule);
  if (arguments.has("edges") &&
      (!soup || arguments.text("rule").value_or("").find(':') != std::string::npos))
    throw InputError("--edges applies only to a soup whose rule names no grid");
  if (soup) return chosen_soup(arguments, *soup, options.world);
  LineReader lines(arguments.operands().front());
  Warnings warnings;
  life::Pattern pattern = read_pattern(lines, options, warnings);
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
  LifeFilm(const Arguments& arguments, int64_t generations) : path_(arguments.text("output")) {
    constexpr int64_t kUsualFrames = 100;
    const std::string kind = path_ ? std::filesystem::path(*path_).extension().string() : "";
    const bool is_animated = equals_ignoring_case(kind, ".apng");
    is_picture_ = is_animated || equals_ignoring_case(kind, ".png");
    if (path_ && !is_picture_ && !equals_ignoring_case(kind, ".rle") && *path_ != "-")
      throw InputError("--output must end in .rle, .png or .apng, or be `-`");
    if (arguments.has("frames") && !is_animated)
      throw InputError("--frames needs an .apng --output");
    if (is_animated)
      frames_ =
          lesser(arguments.integer("frames", 2, 10'000).value_or(kUsualFrames), generations + 1);
    if (!path_ || *path_ == "-") return;
    check_outputs(arguments.operands(), {*path_});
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

  void save(const life::Pattern& last) {
    if (!path_) return;
    const std::string contents = is_picture_ ? plot::life_png(shots_, view_) : rle_of(last);
    if (*path_ == "-") return print(contents);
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

int run_life(const Arguments& arguments) {
  // The CPU is done with less before a GPU is open.
  constexpr double kUpdatesWorthAGpu = 1e11;
  const std::optional<int64_t> wanted = arguments.integer("generations", 0, int64_t{1} << 48);
  if (!wanted) throw InputError("give --generations");
  const int64_t generations = *wanted;
  life::Pattern pattern = chosen_pattern(arguments);
  LifeFilm film(arguments, generations);
  const auto cells = static_cast<double>(pattern.field.box().width * pattern.field.box().height);
  const auto gpu = open_on_chosen_device(
      arguments, cells >= 1 << 20 && cells * static_cast<double>(generations) >= kUpdatesWorthAGpu,
      chosen_threads(arguments), [&] { return gpu::open_gpu_stepper(chosen_gpu_id(arguments)); });
  const auto cpu = life::open_cpu_stepper(chosen_threads(arguments));

  double updates = 0;
  double seconds = 0;
  for (int64_t frame = 0, done = 0; frame < film.frames(); ++frame) {
    const int64_t due =
        film.frames() == 1 ? generations : generations * frame / (film.frames() - 1);
    seconds += seconds_of(
        [&] { updates += advance(pattern.field, pattern.world, due - done, gpu ? *gpu : *cpu); });
    done = due;
    film.shoot(pattern);
  }
  pattern.generation += generations;
  film.save(pattern);
  const uint64_t population = pattern.field.population();
  if (arguments.has(kJsonFlag.name)) {
    Summary summary(true);
    summary.word("device", gpu ? "gpu" : "cpu")
        .real("seconds", seconds, 6)
        .count("population", population);
    summary.real("cell_updates_per_second", updates / greater(seconds, 1e-9), 0);
    if (gpu) summary.real("kernel_seconds", gpu->kernel_seconds(), 6);
    summary.print();
  } else {
    print_line("population " + std::to_string(population));
  }
  return kExitOk;
}

}  // namespace

Command life_command() {
  return {"life",
          "Run Conway's Life, or another B/S rule",
          "[FILE]",
          {{"generations", "N", "How many to run"},
           {"soup", "WxH", "Start from random cells, half of them alive"},
           {"edges", "KIND", "A soup's: torus, walls or none (default: torus)"},
           {"rule", "RULE", "Such as B36/S23 or B3/S23:T100,70, in place of the file's"},
           {"output", "FILE", "Write the result as .rle or .png, or the run as .apng"},
           {"frames", "N", "In an animation (default: 100)"},
           kJsonFlag,
           kSeedFlag,
           kDeviceFlag,
           kGpuIdFlag,
           kThreadsFlag},
          run_life};
}

}  // namespace foxhound::cli
