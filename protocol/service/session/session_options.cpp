#include "engine/core/text.hpp"
#include "eval/registry/catalog.hpp"
#include "protocol/service/session/options.hpp"

namespace foxhound {
namespace {

using Value = const OptionValue&;

void add_engine_options(Session& session, std::vector<Option>& options) {
  options.push_back(Option::spin("Threads", 1, 1, ParallelSearch::kMaxThreads, [&](Value value) {
    session.set_threads(static_cast<int>(value.number));
  }));
  options.push_back(Option::spin("Hash", ParallelSearch::kDefaultTableMib, 1,
                                 ParallelSearch::kMaxTableMib,
                                 [&](Value value) { session.set_table_size(value.number); }));
  options.push_back(Option::button("Clear Hash", [&](Value /*value*/) { session.clear(); }));
}

void add_search_options(PlaySettings& play, std::vector<Option>& options) {
  constexpr int kLongestOverheadMs = 10'000;
  // It tells front ends that `go ponder` works, which it does with either value.
  options.push_back(Option::check("Ponder", [](Value /*value*/) {}));
  options.push_back(Option::spin("MultiPV", PlaySettings{}.lines, 1, kMaxMoves, [&](Value value) {
    play.lines = static_cast<int>(value.number);
  }));
  options.push_back(
      Option::spin("Move Overhead", PlaySettings{}.move_overhead.count(), 0, kLongestOverheadMs,
                   [&](Value value) { play.move_overhead = Milliseconds(value.number); }));
}

void add_game_options(GameSetup& setup, std::vector<Option>& options) {
  std::vector<std::string_view> names;
  for (const GameModule* game : all_games()) names.push_back(game->rules().name());
  options.push_back(Option::combo("UCI_Variant", names,
                                  [&](Value value) { setup.set_game(find_game(value.text)); }));
  options.push_back(Option::check("UCI_Chess960", [&](Value value) {
    setup.play_settings().style.chess960 = value.number != 0;
  }));
}

void add_style_options(GameSetup& setup, std::vector<Option>& options) {
  options.push_back(Option::check("UCI_ShowWDL", [&](Value value) {
    setup.play_settings().shows_chances = value.number != 0;
  }));
  options.push_back(Option::check(
      "UCI_LimitStrength", [&](Value value) { setup.handicap().set_enabled(value.number != 0); }));
  options.push_back(
      Option::spin("UCI_Elo", Handicap::kDefaultElo, Handicap::kLowestElo, Handicap::kHighestElo,
                   [&](Value value) { setup.handicap().set_elo(static_cast<int>(value.number)); }));
  options.push_back(Option::spin(
      "Skill Level", Handicap::kFullSkill, 0, Handicap::kFullSkill,
      [&](Value value) { setup.handicap().set_skill(static_cast<int>(value.number)); }));
  // Front ends send it unasked. Foxhound plays the same against everyone.
  options.push_back(Option::string("UCI_Opponent", "", [](Value /*value*/) {}));
  options.push_back(Option::check(
      "PerfectPlay",
      [&](Value value) { setup.play_settings().plays_perfectly = value.number != 0; }, true));
}

void add_evaluation_options(Session& session, std::vector<Option>& options) {
  options.push_back(Option::string("EvalFile", "default",
                                   [&](Value value) { session.set_eval_file(value.text); }));
  options.push_back(Option::combo("Personality", {"Foxhound", "Turochamp"}, [&](Value value) {
    session.set_personality(value.number == 0 ? "" : "turochamp");
  }));
}

void add_book_options(Session& session, std::vector<Option>& options) {
  options.push_back(Option::check(
      "OwnBook", [&](Value value) { session.book().set_enabled(value.number != 0); }));
  options.push_back(Option::string("BookFile", "", [&](Value value) {
    Warnings warnings;
    session.book().set_file(value.text, warnings);
    for (const std::string& warning : warnings) session.notify(warning);
  }));
}

void add_syzygy_options(Session& session, std::vector<Option>& options) {
  constexpr int kMostMen = 7;
  constexpr int kHighestDepth = 100;
  const SyzygySettings usual;
  options.push_back(
      Option::string("SyzygyPath", "", [&](Value value) { session.set_syzygy_path(value.text); }));
  options.push_back(Option::spin("SyzygyProbeLimit", usual.men, 0, kMostMen, [&](Value value) {
    session.syzygy().men = static_cast<int>(value.number);
  }));
  options.push_back(
      Option::spin("SyzygyProbeDepth", usual.depth, 1, kHighestDepth,
                   [&](Value value) { session.syzygy().depth = static_cast<int>(value.number); }));
  options.push_back(Option::check(
      "Syzygy50MoveRule", [&](Value value) { session.syzygy().fifty_moves = value.number != 0; },
      usual.fifty_moves));
}

template <class Field, class Given>
void change_device(Session& session, Field DeviceSettings::*field, const Given& value) {
  DeviceSettings settings = session.device();
  settings.*field = static_cast<Field>(value);
  session.set_device(settings);
}

void add_device_options(Session& session, std::vector<Option>& options) {
  options.push_back(Option::combo("Device", {"auto", "cpu", "gpu"}, [&](Value value) {
    change_device(session, &DeviceSettings::choice, value.number);
  }));
  options.push_back(Option::combo("GpuMode", {"auto", "team", "leaves"}, [&](Value value) {
    change_device(session, &DeviceSettings::mode, value.number);
  }));
  options.push_back(Option::string("GpuIds", "0", [&](Value value) {
    change_device(session, &DeviceSettings::gpus,
                  gpu::DeviceSelection{parse_gpu_ids(value.text), session.device().gpus.share});
  }));
  options.push_back(Option::spin("GpuShare", 100, 1, 100, [&](Value value) {
    const double share = static_cast<double>(value.number) / 100;
    change_device(session, &DeviceSettings::gpus,
                  gpu::DeviceSelection{session.device().gpus.ids, share});
  }));
  options.push_back(Option::spin(
      "GpuHash", gpu::OffloadOptions::kDefaultTableMib, 1, ParallelSearch::kMaxTableMib,
      [&](Value value) { change_device(session, &DeviceSettings::gpu_table_mib, value.number); }));
}

void add_tunable_options(Session& session, std::vector<Option>& options) {
  for (const TunableInfo& tunable : kTunableList) {
    options.push_back(Option::spin(
        tunable.name, Tunables{}.*tunable.field, tunable.lowest, tunable.highest,
        [&](Value value) { session.set_tunable(tunable, static_cast<int>(value.number)); }));
  }
}

}  // namespace

std::vector<Option> setup_options(GameSetup& setup) {
  std::vector<Option> options;
  add_search_options(setup.play_settings(), options);
  add_game_options(setup, options);
  add_style_options(setup, options);
  return options;
}

std::vector<Option> session_options(Session& session) {
  std::vector<Option> options;
  add_engine_options(session, options);
  for (Option& option : setup_options(session)) options.push_back(std::move(option));
  add_evaluation_options(session, options);
  add_book_options(session, options);
  add_syzygy_options(session, options);
  add_device_options(session, options);
  if (kIsTuningBuild) add_tunable_options(session, options);
  return options;
}

void set_options(Session& session, std::span<const std::pair<std::string, std::string>> values) {
  const std::vector<Option> options = session_options(session);
  for (const auto& [name, value] : values) find_option(options, name).set(value);
}

}  // namespace foxhound
