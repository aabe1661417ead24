#pragma once

#include <limits>
#include <map>

#include "book/io/output_file.hpp"
#include "tools/play/games/game_loop.hpp"
#include "tools/play/games/openings.hpp"
#include "tools/play/games/run_timer.hpp"
#include "tools/play/match/match_state.hpp"

namespace foxhound {

struct MatchSettings {
  std::array<std::string, 2> names = {"first", "second"};
  // Of the whole match, with those that an earlier run played.
  uint64_t pairs = std::numeric_limits<uint64_t>::max();
  // No pair starts after this.
  double seconds = std::numeric_limits<double>::infinity();
  std::optional<Sprt> sprt;
  std::optional<std::string> pgn_path;
  std::optional<MatchStateFile> state;
  std::function<void(const MatchScore&)> show_progress = [](const MatchScore&) {};
};

// Pairs of games between players 0 and 1, who swap sides on each opening.
//
// Pairs count in the order that they start. Short games end first, so counting them as they end
// would bias a test that stops early, and make it depend on timing.
class Match final : public Organiser {
 public:
  // Resumes from the state file. It and the other functions throw InputError for a file's fault.
  Match(MatchSettings settings, const Openings& openings, Warn warn);

  std::optional<GameOrder> next_game() override;
  void finish(PlayedGame game) override;
  bool keep_going() override;

  // Writes the games and the state. Call when play has ended.
  void save();

  bool is_complete() const { return is_decided_ || count_pairs(score_.pairs) >= settings_.pairs; }
  const MatchScore& score() const { return score_; }
  // Of this run's games.
  uint64_t nodes() const { return nodes_; }

 private:
  void count_ready_pairs();
  // Returns the first player's half points.
  int count_game(const PlayedGame& game);
  void test();

  MatchSettings settings_;
  const Openings& openings_;
  Warn warn_;
  RunTimer timer_;
  MatchScore score_;
  std::optional<AppendFile> pgn_file_;
  std::string unsaved_pgn_;
  std::map<uint64_t, PlayedGame> uncounted_;  // By number.
  uint64_t next_number_ = 0;
  uint64_t saved_pairs_ = 0;
  uint64_t nodes_ = 0;
  bool is_decided_ = false;
  bool has_repeated_ = false;
};

}  // namespace foxhound
