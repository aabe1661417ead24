// The one list of games. Everything else is generated from it.
#pragma once

#include "engine/games/chess/notation.hpp"
#include "engine/games/connect4/notation.hpp"
#include "engine/games/cube/notation.hpp"
#include "engine/games/fox_and_hounds/notation.hpp"
#include "engine/games/go/notation.hpp"
#include "engine/games/reversi/notation.hpp"
#include "engine/games/synthetic/notation.hpp"
#include "eval/chess/evaluator.hpp"
#include "eval/connect4/evaluator.hpp"
#include "eval/cube/evaluator.hpp"
#include "eval/fox_and_hounds/evaluator.hpp"
#include "eval/go/evaluator.hpp"
#include "eval/reversi/evaluator.hpp"
#include "eval/synthetic/evaluator.hpp"

namespace foxhound {

template <Game G, class E>
struct Pairing {
  using State = G;
  using Evaluator = E;
};

// Calls `visit` with a Pairing for each game.
template <class Visit>
void for_each_game(Visit visit) {
  visit(Pairing<chess::Position, chess::Evaluator>{});
  visit(Pairing<fox_and_hounds::Position, fox_and_hounds::Evaluator>{});
  visit(Pairing<connect4::Position, connect4::Evaluator>{});
  visit(Pairing<reversi::Position, reversi::Evaluator>{});
  visit(Pairing<cube::Position<3>, cube::Evaluator>{});
  visit(Pairing<cube::Position<4>, cube::Evaluator>{});
  visit(Pairing<cube::Position<5>, cube::Evaluator>{});
  visit(Pairing<synthetic::Position, synthetic::Evaluator>{});
  visit(Pairing<go::Sized<9>, go::Evaluator>{});
  visit(Pairing<go::Sized<13>, go::Evaluator>{});
  visit(Pairing<go::Sized<19>, go::Evaluator>{});
}

// The same, for the games that alpha-beta searches.
template <class Visit>
void for_each_searched_game(Visit visit) {
  for_each_game([&]<class Pair>(Pair pairing) {
    if constexpr (!kStyleOf<typename Pair::State>.is_monte_carlo) visit(pairing);
  });
}

// Games that differ only in their start share one copy of generic code.
template <class G>
struct RulesOwner {
  using State = G;
};

template <int kSize>
struct RulesOwner<go::Sized<kSize>> {
  using State = go::Position;
};

}  // namespace foxhound
