#pragma once

#include <functional>

#include "engine/core/game_record.hpp"
#include "engine/core/random.hpp"
#include "engine/search/jobs/limits.hpp"

namespace foxhound {

// Plays down to a rating: it looks only a little way ahead, and misjudges its candidate moves.
class Handicap {
 public:
  static constexpr int kLowestElo = 800;
  static constexpr int kHighestElo = 2600;
  static constexpr int kDefaultElo = 1500;

  using Search = std::function<SearchReport(const SearchLimits& limits)>;

  Handicap();
  explicit Handicap(uint64_t seed) : random_(seed) {}

  bool is_enabled() const { return is_enabled_; }
  int elo() const { return elo_; }
  void set_enabled(bool is_enabled) { is_enabled_ = is_enabled; }
  void set_elo(int elo) { elo_ = elo; }

  // Searches within `limits`. The report's first line is the chosen one, and may not be the best.
  SearchReport play(const GameRecord& game, const SearchLimits& limits, const Search& search);

 private:
  void misjudge(std::vector<SearchLine>& lines, double error);

  bool is_enabled_ = false;
  int elo_ = kDefaultElo;
  Random random_;
};

}  // namespace foxhound
