#include "engine/core/text.hpp"
#include "tools/cli/commands.hpp"
#include "tools/cli/common_flags.hpp"
#include "tools/cli/output.hpp"
#include "tools/life/life_run.hpp"

namespace foxhound::cli {
namespace {

std::optional<LifeSoup> chosen_soup(const Arguments& arguments) {
  const std::optional<std::string> size = arguments.text("soup");
  if (size.has_value() != arguments.operands().empty())
    throw InputError("give either FILE or --soup");
  const bool names_grid = arguments.text("rule").value_or("").find(':') != std::string::npos;
  if (arguments.has("edges") && (!size || names_grid))
    throw InputError("--edges applies only to a soup whose rule names no grid");
  if (!size) return std::nullopt;
  const size_t cross = size->find_first_of("xX");
  const int64_t width = parse_integer(size->substr(0, cross)).value_or(0);
  const int64_t height = parse_integer(size->substr(cross + 1)).value_or(0);
  if (width < 1 || height < 1)
    throw InputError("--soup " + in_quotes(*size) + " is not like 640x480");
  const auto edges =
      LifeSoup::Edges(arguments.choice("edges", {"torus", "walls", "none"}).value_or(0));
  return LifeSoup{width, height, names_grid ? LifeSoup::Edges::kNone : edges,
                  chosen_seed(arguments)};
}

LifeSettings life_settings(const Arguments& arguments) {
  const std::optional<int64_t> generations = arguments.integer("generations", 0, int64_t{1} << 48);
  if (!generations) throw InputError("give --generations");
  const std::optional<std::string> rule = arguments.text("rule");
  return {.input = arguments.operands().empty() ? "" : arguments.operands().front(),
          .soup = chosen_soup(arguments),
          .world = rule ? std::optional(life::parse_world(*rule)) : std::nullopt,
          .generations = *generations,
          .output = arguments.text("output"),
          .frames = arguments.integer("frames", 2, 10'000),
          .device = chosen_single_device(arguments)};
}

int run_life_command(const Arguments& arguments) {
  const LifeReport report = run_life(life_settings(arguments), print);
  if (!arguments.has(kJsonFlag.name)) {
    print_line("population " + std::to_string(report.population));
    return kExitOk;
  }
  Summary summary(true);
  summary.word("device", report.kernel_seconds ? "gpu" : "cpu").real("seconds", report.seconds, 6);
  summary.count("population", report.population);
  summary.real("cell_updates_per_second", report.cell_updates / greater(report.seconds, 1e-9), 0);
  if (report.kernel_seconds) summary.real("kernel_seconds", *report.kernel_seconds, 6);
  summary.print();
  return kExitOk;
}

int run_life_bench_command(const Arguments& arguments) {
  const LifeBenchSettings settings{arguments.integer("largest", 64, 1 << 17).value_or(16384),
                                   chosen_seed(arguments), arguments.text("plot"),
                                   chosen_single_device(arguments)};
  return run_life_bench(settings, print_line_at_once) ? kExitOk : kExitCheckFailed;
}

}  // namespace

Command life_command() {
  return {"life", "Run Conway's Life, or another B/S rule", "[FILE]",
          with_device_flags(
              kGpuIdFlag,
              {{"generations", "N", "How many to run"},
               {"soup", "WxH", "Start from random cells, half of them alive"},
               {"edges", "KIND", "A soup's: torus, walls or none (default: torus)"},
               {"rule", "RULE", "Such as B36/S23 or B3/S23:T100,70, in place of the file's"},
               {"output", "FILE", "Write the result as .rle or .png, or the run as .apng"},
               {"frames", "N", "In an animation (default: 100)"},
               kJsonFlag,
               kSeedFlag}),
          run_life_command};
}

Command life_bench_command() {
  return {"life bench", "Time each Life back end against the size of the grid", "",
          with_device_flags(kGpuIdFlag, {{"largest", "N", "The longest side (default: 16384)"},
                                         {"plot", "FILE", "Draw the rates as SVG"},
                                         kSeedFlag}),
          run_life_bench_command};
}

}  // namespace foxhound::cli
