#include "tools/cli/commands.hpp"
#include "tools/cli/common_flags.hpp"
#include "tools/cli/game_flags.hpp"
#include "tools/cli/output.hpp"
#include "tools/play/tune/tune.hpp"

namespace foxhound::cli {
namespace {

SpsaSchedule chosen_schedule(const Arguments& arguments) {
  if (!arguments.has("games") && !arguments.has("seconds"))
    throw InputError("give --games or --seconds");
  SpsaSchedule schedule{.iterations = chosen_pairs(arguments).value_or(0)};
  schedule.alpha = arguments.real("alpha", 0, 1).value_or(schedule.alpha);
  schedule.gamma = arguments.real("gamma", 0, 1).value_or(schedule.gamma);
  schedule.a_ratio = arguments.real("a-ratio", 0, 1).value_or(schedule.a_ratio);
  return schedule;
}

int run_tune(const Arguments& arguments) {
  const PlayerSpec player = chosen_player(arguments, arguments.texts("each"), {}, "tuned");
  TuneSettings settings;
  settings.play = chosen_play(arguments, {player, player});
  settings.tuner.schedule = chosen_schedule(arguments);
  settings.tuner.seed = chosen_seed(arguments);
  settings.tuner.seconds = chosen_seconds(arguments).value_or(settings.tuner.seconds);
  settings.limits_batch = arguments.has("concurrency");
  settings.list_path = arguments.text("parameters");
  settings.book_path = arguments.text("book");
  settings.output_path = arguments.text("output");
  settings.plot_path = arguments.text("plot");
  settings.state_path = arguments.text("state");
  const Openings openings = chosen_openings(arguments, 0);
  const ProgressLine line;
  settings.tuner.show_progress = [&](const TuneProgress& progress) {
    line.show(std::to_string(2 * progress.pairs) + " games");
  };
  play_tune(chosen_game(arguments), std::move(settings), openings, [&](const TuneReport& report) {
    line.show("");
    print(arguments.has("json") ? report.json() : report.text());
  });
  return kExitOk;
}

}  // namespace

Command tune_command() {
  return {
      "tune", "Tune Foxhound's search, or any UCI engine's options, by SPSA", "",
      with_player_flags({
          {"parameters", "FILE",
           "Lines of `name, int, value, min, max, c_end, r_end` (default: Foxhound's tunables)"},
          {"games", "N", "Games in the whole tune, which also set its schedule"},
          {"output", "FILE", "Write the list with the tuned values"},
          {"plot", "FILE", "Draw each value's course, as SVG"},
          {"state", "FILE", "Keep the progress here, and resume from it"},
          {"alpha", "X", "The exponent by which steps shrink (default: 0.602)"},
          {"gamma", "X", "The exponent by which perturbations shrink (default: 0.101)"},
          {"a-ratio", "X", "SPSA's A, as a share of the pairs (default: 0.1)"},
      }),
      run_tune};
}

}  // namespace foxhound::cli
