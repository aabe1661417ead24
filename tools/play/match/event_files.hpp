// An event's PGN, and the state from which it resumes. A kill at any moment leaves the two in step.
#pragma once

#include "book/io/state_file.hpp"
#include "tools/play/games/openings.hpp"
#include "tools/play/match/event_settings.hpp"

namespace foxhound {

// Either file may be left out. Every function throws InputError.
class EventFiles {
 public:
  // Locks the files and changes neither. Fills `scores`, by pairing, and refuses a state that is
  // foreign, damaged or another event's. The event may have gained players at the end of its list.
  EventFiles(const EventSettings& settings, const Openings& openings,
             std::vector<MatchScore>& scores);

  // Whether another release of Foxhound was among the players, so that play cannot go on.
  bool is_of_other_release() const { return is_of_other_release_; }
  bool takes_games() const { return pgn_.has_value(); }

  // Takes back the part of the PGN that a stopped run wrote but did not count.
  void repair(const Warn& warn);
  // `games` are those counted since the last save.
  void save(const std::vector<MatchScore>& scores, std::string games);

 private:
  std::vector<StateFile::Row> rows();
  void load(const EventSettings& settings);
  void save_state(AppendFile::Mark mark);

  std::optional<StateFile> state_;
  std::optional<AppendFile> pgn_;
  std::string pgn_path_;
  std::string separator_;  // Parts this run's first game from what the PGN holds.
  uint64_t players_;
  bool is_of_other_release_ = false;

  // As in the state.
  std::vector<MatchScore> scores_;
  std::array<uint64_t, 2> size_ = {2, 0};  // Players, and pairs of games.
  std::array<uint64_t, 3> mark_ = {};
};

}  // namespace foxhound
