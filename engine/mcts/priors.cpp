#include "engine/mcts/priors.hpp"

#include "engine/core/isa.hpp"
#include "engine/mcts/shapes.hpp"
#include "engine/mcts/tactics.hpp"

namespace foxhound::go {
namespace {

using Board = Goban<Stones>;

// Whether the mover, by giving atari after atari, captures the chain at `target`.
bool ladder_works(const Board& board, int target, int& steps_left) {
  const Chain<Stones> prey = chain_at(target, board.theirs, board.empty(), 2);
  if (prey.liberty_count != 2) return prey.liberty_count < 2;
  for (Stones ataris = prey.liberties; ataris.any() && --steps_left > 0;) {
    const int atari = take_first_point(ataris);
    Board next = board;
    if (!next.try_play(atari) || captures_beside(next, prey.stones).any()) continue;
    const int exit = (prey.liberties - Stones::at(atari)).first();
    if (!next.try_play(exit) || ladder_works(next, target, steps_left)) return true;
  }
  return false;
}

bool is_caught_in_ladder(const Board& board, int target) {
  int steps_left = 120;
  return ladder_works(board, target, steps_left);
}

// Sets of points, each with a reason to play there or not.
struct Features {
  Stones captures{};
  Stones large_captures{};
  Stones escapes{};
  Stones lost_escapes{};
  Stones ataris{};
  Stones shapes{};
  Stones vital{};
  Stones rings[3]{};  // By the steps from the last stone's chain.
  Stones lonely{};    // Four steps or more from every stone.

  Features(const Board& board, int size, int last) {
    find_fights(board);
    for (int y = 1; y <= size; y += 3) {
      for (int x = 1; x <= size; x += 3) shapes = shapes | shapes_around(board, point_at(x, y));
    }
    Stones crowded = board.ours | board.theirs;
    for (int step = 0; step < 3; ++step) crowded = (crowded | adjacent(crowded)) & board.board;
    lonely = board.board - crowded;
    if (last == kNoPoint) return;
    vital = vital_point(board, last);
    Stones reached = Stones::at(last);
    for (Stones& ring : rings) {
      // A chain is crossed in one step.
      reached = reached | connected(reached & board.ours, board.ours) |
                connected(reached & board.theirs, board.theirs);
      ring = (adjacent(reached) & board.board) - reached;
      reached = reached | ring;
    }
  }

 private:
  void find_fights(const Board& board) {
    const Stones free = board.empty();
    for_each_weak_chain(board.theirs, board.theirs, free, 2, [&](const Chain<Stones>& chain) {
      Stones& kind = chain.liberty_count == 2    ? ataris
                     : chain.stones.count() == 1 ? captures
                                                 : large_captures;
      if (chain.liberty_count == 1 || is_caught_in_ladder(board, chain.stones.first()))
        kind = kind | chain.liberties;
    });
    for_each_weak_chain(board.ours, board.ours, free, 1, [&](const Chain<Stones>& chain) {
      escapes = escapes | captures_beside(board, chain.stones);
      Board next = board;
      const int exit = chain.liberties.first();
      Stones& kind =
          next.try_play(exit) && !is_caught_in_ladder(next, exit) ? escapes : lost_escapes;
      kind = kind | chain.liberties;
    });
  }
};

Prior prior_of(const Board& board, const Features& features, int size, int point) {
  Prior prior{point, 12, 6};
  const Stones stone = Stones::at(point);
  const auto is_in = [&](const Stones& set) { return (set & stone).any(); };
  const auto add_wins = [&](bool applies, int games) {
    prior.games += applies ? games : 0;
    prior.wins += applies ? games : 0;
  };
  add_wins(is_in(features.captures), 12);
  add_wins(is_in(features.large_captures), 28);
  add_wins(is_in(features.escapes), 20);
  add_wins(is_in(features.ataris), 8);
  add_wins(is_in(features.shapes), 12);
  add_wins(is_in(features.vital), 20);
  for (int ring = 0; ring < 3; ++ring) add_wins(is_in(features.rings[ring]), 18 - 6 * ring);
  if (is_in(features.lost_escapes)) prior.games += 24;
  if (Board next = board; next.try_play(point) && stones_given_up(board, next, point) > 0)
    prior.games += 16;
  const int line = 1 + lesser(lesser(x_of(point), size - 1 - x_of(point)),
                              lesser(y_of(point), size - 1 - y_of(point)));
  if (is_in(features.lonely)) {
    prior.games += line <= 2 ? 16 : 0;
    add_wins(line == 3 || line == 4, 8);
  }
  return prior;
}

std::vector<Prior> list_priors(const Position& position, bool is_root) {
  constexpr int kManyGames = 40;
  const Board board = position.goban();
  const Features features(board, position.size(), position.last_point());
  const Stones eyes = own_eyes(board, edge_of(board.board));
  Stones points = board.legal_points() - (is_root ? Stones::none() : eyes);
  std::vector<Prior> priors;
  priors.reserve(points.count() + 1);
  while (points.any()) {
    const int point = take_first_point(points);
    priors.push_back(holds(eyes, point) ? Prior{point, kManyGames, 0}
                                        : prior_of(board, features, position.size(), point));
  }
  const bool wins_by_passing = position.passes() == 1 && position.lead_halves() > 0;
  priors.push_back(wins_by_passing ? Prior{kPassPoint, kManyGames, kManyGames}
                                   : Prior{kPassPoint, 10, 1});
  return priors;
}

}  // namespace

std::vector<Prior> priors_of(const Position& position, bool is_root) {
  static const bool is_portable = selected_isa() == Isa::kPortable;
  const auto list = [&] { return list_priors(position, is_root); };
  return is_portable ? list() : CompiledFor<Isa::kAvx2>::call(list);
}

}  // namespace foxhound::go
