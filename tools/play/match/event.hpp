#pragma once

#include <map>

#include "engine/core/stopwatch.hpp"
#include "tools/play/games/openings.hpp"
#include "tools/play/match/event_files.hpp"

namespace foxhound {

// In each round, every pairing plays that round's opening with each side.
//
// A pairing's pairs count in the order that they start. Short games end first, so counting them as
// they end would bias a test that stops early, and make it depend on timing.
//
// Every function throws InputError for the fault of a file or a player.
class Event final : public Organiser {
 public:
  using ShowProgress = std::function<void()>;

  // Resumes from the state file.
  Event(EventSettings settings, const Openings& openings, Warn warn);

  // Asks the engines for their names, unless it has.
  void meet_players();
  // Plays what is left, and saves it. Returns whether a GPU took part.
  bool play(
      const GameModule& game, ShowProgress show_progress = [] {});

  // From now on, only that pairing starts games, or all if it is nothing. None may be in progress.
  void confine_to(std::optional<size_t> pairing);
  std::optional<GameOrder> next_game() override;
  void finish(PlayedGame game) override;
  bool keep_going() override;
  double seconds_left() const override { return last_start_ - timer_.seconds(); }
  void save();

  bool is_complete() const;
  const EventSettings& settings() const { return settings_; }
  const std::vector<std::string>& names() const { return names_; }
  const std::vector<Matchup>& pairings() const { return pairings_; }
  const std::vector<MatchScore>& scores() const { return scores_; }  // By pairing.
  // Of this run's games.
  uint64_t nodes() const { return nodes_; }

 private:
  bool suits_gpu() const;
  bool play_pairings_in_turn(const GameModule& game);
  uint64_t counted_pairs(size_t pairing) const { return count_pairs(scores_[pairing].pairs); }
  uint64_t first_game_of(uint64_t round, size_t pairing) const;
  std::array<uint8_t, 2> players_in(uint64_t game_number) const;
  const Opening* opening_of_round();
  // Returns the first player's half points.
  int count_game(const PlayedGame& game, MatchScore& score);
  void test();

  EventSettings settings_;
  const Openings& openings_;
  Warn warn_;
  ShowProgress show_progress_ = [] {};
  std::vector<std::string> names_;
  bool has_met_players_ = false;
  std::vector<Matchup> pairings_;
  std::vector<MatchScore> scores_;
  EventFiles files_;
  RunTimer timer_;

  // The schedule.
  std::vector<size_t> playing_;  // Pairings.
  std::optional<FreshOpenings> fresh_openings_;
  uint64_t round_ = 0;
  size_t turn_ = 0;  // Indexes `playing_`.
  double last_start_;
  std::optional<GameOrder> return_game_;
  bool has_lengthened_ = false;
  bool has_run_out_ = false;

  std::map<uint64_t, PlayedGame> uncounted_;  // By number.
  std::string unsaved_games_;
  bool is_saved_ = true;
  uint64_t nodes_ = 0;
  bool is_decided_ = false;
};

}  // namespace foxhound
