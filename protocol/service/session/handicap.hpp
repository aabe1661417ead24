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
  static constexpr int kHighestElo = 2850;
  static constexpr int kDefaultElo = 1500;
  static constexpr int kFullSkill = 20;

  using Search = std::function<SearchReport(const SearchLimits& limits)>;

  Handicap();
  explicit Handicap(uint64_t seed) : random_(seed) {}

  // By a rating, or else by a skill level.
  bool is_enabled() const { return is_enabled_ || skill_ < kFullSkill; }
  int elo() const { return is_enabled_ ? elo_ : kLowestSkillElo + kEloPerSkill * skill_; }
  void set_enabled(bool is_enabled) { is_enabled_ = is_enabled; }
  void set_elo(int elo) { elo_ = elo; }
  void set_skill(int level) { skill_ = level; }

  // Searches within `limits`. The report's first line is the chosen one, and may not be the best.
  SearchReport play(const GameRecord& game, const SearchLimits& limits, const Search& search);

 private:
  static constexpr int kLowestSkillElo = 1350;
  static constexpr int kEloPerSkill = 75;

  void misjudge(std::vector<SearchLine>& lines, double error);

  bool is_enabled_ = false;
  int elo_ = kDefaultElo;
  int skill_ = kFullSkill;
  Random random_;
};

}  // namespace foxhound
