#include "engine/mcts/scoring.hpp"

#include <vector>

#include "engine/mcts/playout.hpp"

namespace foxhound::go {
namespace {

constexpr int kScoringPlayouts = 100;

void count_points(Stones points, std::vector<int>& counts) {
  while (points.any()) ++counts[take_first_point(points)];
}

Stones chains_mostly_counted(const Position& position, const std::vector<int>& counts) {
  Stones chosen = Stones::none();
  for (const Side side : {kBlack, kWhite}) {
    for (Stones left = position.stones_of(side); left.any();) {
      const Stones chain = connected(Stones::at(left.first()), left);
      left = left - chain;
      int count = 0;
      for (Stones stones = chain; stones.any();) count += counts[take_first_point(stones)];
      if (2 * count > kScoringPlayouts * chain.count()) chosen = chosen | chain;
    }
  }
  return chosen;
}

}  // namespace

StoneStatus stone_status(const Position& position) {
  std::vector<int> lost(kPassPoint);
  std::vector<int> shared(kPassPoint);
  for (int seed = 0; seed < kScoringPlayouts; ++seed) {
    // Each side starts half of them, as the game is over.
    const Position start = position.resumed_by(Side(seed % 2));
    Playout<Stones, Policy::kScoring> playout(PlayoutStart::of(start, seed));
    PlayoutEnd end{};
    playout.run(end);
    const Goban<Stones>& last = playout.goban();
    const Stones ours = last.area_of(last.ours);
    const Stones theirs = last.area_of(last.theirs);
    count_points((start.goban().ours & theirs) | (start.goban().theirs & ours), lost);
    const Stones beside_neutral = adjacent(last.board - ours - theirs);
    for (const Stones& stones : {last.ours, last.theirs})
      count_points(connected(beside_neutral & stones, stones), shared);
  }
  const Stones dead = chains_mostly_counted(position, lost);
  return {dead, chains_mostly_counted(position, shared) - dead};
}

Position without_stones(const Position& position, const Stones& dead) {
  return Position(position.size(), position.stones_of(kBlack) - dead,
                  position.stones_of(kWhite) - dead, position.side())
      .with_komi(position.komi_halves_for(kWhite));
}

}  // namespace foxhound::go
