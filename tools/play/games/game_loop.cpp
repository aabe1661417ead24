#include "tools/play/games/game_loop.hpp"

#include <cmath>
#include <deque>
#include <stdexcept>

namespace foxhound {
namespace {

class GameLoop {
 public:
  GameLoop(const Rules& rules, const Adjudication& adjudication, JobRunner& runner,
           std::span<const Job> players, Organiser& organiser)
      : rules_(rules),
        adjudication_(adjudication),
        runner_(runner),
        players_(players),
        organiser_(organiser) {}

  void run() {
    while (organiser_.keep_going()) {
      start_games();
      if (free_.size() == tables_.size()) return;
      submit_waiting();
      if (!collect()) runner_.wait();
    }
  }

 private:
  struct Table {
    LiveGame game;
    std::array<uint8_t, 2> players;
    std::shared_ptr<const std::array<Variation, 2>> variations;
    std::array<uint32_t, 2> turns_taken = {};  // By side, or the first alone if one plays both.
  };

  // The more games there are at once, the longer each takes, so they thin out before a deadline.
  size_t most_games() const {
    constexpr double kPliesOfALongGame = 200;
    const double seconds = organiser_.seconds_left();
    return seconds > 0 && std::isfinite(seconds)
               ? runner_.appetite_within(seconds / kPliesOfALongGame)
               : runner_.appetite();
  }

  void start_games() {
    for (const size_t most = most_games(); tables_.size() - free_.size() < most;) {
      std::optional<GameOrder> order = organiser_.next_game();
      if (!order) return;
      Table table{{rules_, order->adjudication != nullptr ? *order->adjudication : adjudication_,
                   order->number, std::move(order->opening)},
                  order->players,
                  std::move(order->variations)};
      if (free_.empty()) {
        waiting_.push_back(tables_.size());
        tables_.push_back(std::move(table));
      } else {
        waiting_.push_back(free_.back());
        tables_[free_.back()] = std::move(table);
        free_.pop_back();
      }
    }
  }

  void submit_waiting() {
    for (; !waiting_.empty(); waiting_.pop_front()) {
      Table& table = tables_[waiting_.front()];
      const uint8_t player = table.players[index(table.game.side())];
      Job job = job_for(table.game, players_[player]);
      if (table.variations) job.tunables.set((*table.variations)[player].tunables);
      job.id = waiting_.front();
      uint32_t& turns_taken = table.turns_taken[player == table.players[0] ? 0 : 1];
      job.series = {static_cast<uint32_t>(job.id), turns_taken + 1};
      if (!runner_.try_submit(job)) return;
      ++turns_taken;
    }
  }

  // Takes few enough results that their games are still in the cache when they are resubmitted.
  bool collect() {
    constexpr int kResultsAtOnce = 128;
    JobResult result;
    int collected = 0;
    for (; collected < kResultsAtOnce && runner_.try_collect(result); ++collected) {
      LiveGame& game = tables_[result.id].game;
      play_result(game, result);
      if (game.is_over()) {
        organiser_.finish(game.take());
        runner_.end_series(static_cast<uint32_t>(result.id));
        free_.push_back(result.id);
      } else {
        waiting_.push_back(result.id);
      }
    }
    return collected > 0;
  }

  const Rules& rules_;
  const Adjudication& adjudication_;
  JobRunner& runner_;
  std::span<const Job> players_;
  Organiser& organiser_;
  std::vector<Table> tables_;   // A job's id and place are its table's index.
  std::vector<size_t> free_;    // Tables whose game has ended.
  std::deque<size_t> waiting_;  // Tables whose job the runner has yet to take.
};

}  // namespace

Job job_for(const LiveGame& game, const Job& player) {
  Job job = player;
  job.state = game.record().state();
  job.drawing_keys = game.record().drawing_keys();
  return job;
}

void play_result(LiveGame& game, const JobResult& result) {
  const GameRecord& record = game.record();
  if (result.line_length == 0 || !record.rules().is_legal(record.state(), result.line[0])) {
    throw std::logic_error("the search gave no legal move in " +
                           record.rules().format_position(record.state()));
  }
  const auto depth = static_cast<uint8_t>(plies(result.depth));
  const Bound bound = result.bound == Bound::kNone ? Bound::kExact : result.bound;
  game.play({result.line[0], depth, bound, result.score}, result.nodes);
}

void play_games(const Rules& rules, const Adjudication& adjudication, JobRunner& runner,
                std::span<const Job> players, Organiser& organiser) {
  GameLoop(rules, adjudication, runner, players, organiser).run();
}

}  // namespace foxhound
