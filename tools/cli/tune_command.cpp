#include "book/io/output_file.hpp"
#include "protocol/service/reporting/log.hpp"
#include "tools/cli/commands.hpp"
#include "tools/cli/common_flags.hpp"
#include "tools/cli/game_flags.hpp"
#include "tools/cli/output.hpp"
#include "tools/play/players/play_setup.hpp"
#include "tools/play/tune/parameter_list.hpp"
#include "tools/play/tune/tune_report.hpp"
#include "tools/plot/svg_plot.hpp"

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
  const RunTimer timer;
  const PlayerSpec player = chosen_player(arguments, arguments.texts("each"), {}, "tuned");
  PlaySetup play = chosen_play(arguments, {player, player});
  // A whole engine would open the GPU again for each game's values.
  if (play.device.choice == DeviceChoice::kAuto && !player.is_batched())
    play.device.choice = DeviceChoice::kCpu;
  const Openings openings = chosen_openings(arguments, 0);
  const std::optional<std::string> list = arguments.text("parameters");
  TunerSettings settings;
  settings.parameters = list ? read_parameter_list(LineReader(*list)) : default_parameters(player);
  settings.schedule = chosen_schedule(arguments);
  settings.seed = chosen_seed(arguments);
  settings.seconds = chosen_seconds(arguments).value_or(settings.seconds);
  if (player.is_batched() && arguments.has("concurrency"))
    settings.most_open_pairs = (play.concurrency + 1) / 2;
  settings.variation_for =
      bind_parameters(settings.parameters, player, openings.rules(), play.patience);
  const auto named = [&](std::string_view flag) { return arguments.text(flag).value_or(""); };
  std::vector<std::string> inputs = player.files();
  inputs.insert(inputs.end(), {named("parameters"), named("book")});
  check_outputs(inputs, {named("output"), named("plot"), named("state")});
  std::optional<WholeFile> output;
  std::optional<WholeFile> picture;
  const auto is_list = [](std::string_view start) {
    return start.find(", int,") != start.npos || start.find(", float,") != start.npos;
  };
  if (arguments.has("output"))
    output.emplace(named("output"), FileKind{"a parameter list", is_list});
  if (arguments.has("plot")) picture.emplace(named("plot"), plot::kSvgKind);
  if (const std::optional<std::string> path = arguments.text("state")) {
    RunIdentity identity = player.identity("player");
    identity.insert(identity.end(), {{"parameters", format_parameter_list(settings.parameters)},
                                     {"openings", std::to_string(openings.fingerprint())}});
    settings.state.emplace(*path, StateFile::Kind{"foxhound-tune", 1, "a tune"}, identity);
  }
  const ProgressLine line;
  settings.show_progress = [&](const TuneProgress& progress) {
    line.show(std::to_string(2 * progress.pairs) + " games");
  };
  TuneReport report{settings.parameters, {}};
  Tuner tuner(std::move(settings), openings, log_warning);
  report.used_gpu = !tuner.is_complete() && play_all_games(chosen_game(arguments), play, tuner);
  tuner.save();
  line.show("");
  report.progress = tuner.progress();
  report.nodes = tuner.nodes();
  report.seconds = timer.seconds();
  print(arguments.has("json") ? report.json() : report.text());
  if (output) {
    output->write(report.tuned_list());
    output->commit();
  }
  if (picture) {
    picture->write(report.plot());
    picture->commit();
  }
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
