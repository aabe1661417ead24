#include "tools/play/selfplay/selfplay.hpp"

#include <utility>

#include "engine/core/stopwatch.hpp"

namespace foxhound {
namespace {

class SelfplayOrganiser final : public Organiser {
 public:
  SelfplayOrganiser(const SelfplaySettings& settings, const Openings& openings, GameWriter& writer,
                    const Warn& warn)
      : settings_(settings), openings_(openings), writer_(writer), warn_(warn) {}

  std::optional<GameOrder> next_game() override {
    if (summary_.games + in_progress_ >= settings_.games) return std::nullopt;
    if (seconds_left() <= 0) return std::nullopt;
    const uint64_t number = writer_.take_opening_number();
    if (openings_.is_repeat(number) && !std::exchange(has_repeated_, true)) {
      warn_("the openings are used up, so games will repeat; --random-plies makes more");
    }
    ++in_progress_;
    return GameOrder{number, openings_.at(number)};
  }

  void finish(PlayedGame game) override {
    --in_progress_;
    summary_.nodes += game.nodes;
    if (game.ending == Ending::kLopsidedOpening) {
      count_dropped();
      return;
    }
    writer_.add(game);
    ++summary_.games;
    ++summary_.results[static_cast<int>(game.result)];
    summary_.positions += game.plies.size();
  }

  bool keep_going() override {
    constexpr double kSecondsBetweenFlushes = 0.25;
    if (timer_.beats(kSecondsBetweenFlushes)) settings_.show_progress(settle());
    return true;
  }

  double seconds_left() const override { return settings_.seconds - timer_.seconds(); }

  const SelfplaySummary& settle() {
    writer_.flush();
    summary_.seconds = timer_.seconds();
    return summary_;
  }

 private:
  void count_dropped() {
    constexpr uint64_t kMostDropsForEachGame = 1000;
    if (++summary_.dropped_openings < kMostDropsForEachGame * (summary_.games + in_progress_ + 1)) {
      return;
    }
    writer_.flush();
    throw InputError("nearly every opening is lopsided; raise --opening-limit, or set it to 0");
  }

  const SelfplaySettings& settings_;
  const Openings& openings_;
  GameWriter& writer_;
  const Warn& warn_;
  RunTimer timer_;
  SelfplaySummary summary_;
  uint64_t in_progress_ = 0;
  bool has_repeated_ = false;
};

}  // namespace

Job selfplay_job(uint64_t nodes) {
  // Most depths finish well within this; it stops the few that explode.
  constexpr uint64_t kHardLimitFactor = 4;
  Job job;
  job.series.turn = 1;
  job.selectivity.compresses_scores = false;
  job.soft_node_limit = nodes;
  job.node_limit = kHardLimitFactor * nodes;
  return job;
}

SelfplaySummary run_selfplay(const SelfplaySettings& settings, const Openings& openings,
                             JobRunner& runner, GameWriter& writer, const Warn& warn) {
  SelfplayOrganiser organiser(settings, openings, writer, warn);
  const Job player = selfplay_job(settings.nodes);
  if (settings.play_elsewhere) {
    settings.play_elsewhere(settings.adjudication, player, organiser);
  } else {
    play_games(openings.rules(), settings.adjudication, runner, {&player, 1}, organiser);
  }
  return organiser.settle();
}

SelfplayReport add_selfplay_games(const SelfplayRun& run, const Openings& openings,
                                  const Warn& warn) {
  check_outputs(run.inputs, {run.output});
  const ChosenRunner runner = run.open_runner(selfplay_job(run.settings.nodes));
  GameWriter writer(run.output, openings.rules(), warn);
  const SelfplaySummary done = run_selfplay(run.settings, openings, *runner.jobs, writer, warn);
  return {done, runner.used().has_gpu, writer.bytes_written(), writer.found_damage()};
}

}  // namespace foxhound
