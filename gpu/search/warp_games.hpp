// Which board a warp uses for each game. A game needs no entry here.
#pragma once

#include "engine/search/node/list_board.hpp"
#include "eval/registry/games.hpp"
#include "gpu/search/chess/warp_board.hpp"

namespace foxhound::gpu {

// By default the warp follows the game's own rules, and its lanes share the move ordering.
template <class Pairing>
struct WarpGame {
  using State = typename Pairing::State;
  using Board = ListBoard<State, typename Pairing::Evaluator, Warp, kJobMaxPly>;
  // The same game, with faster code for weights that are `is_usual`.
  using Usual = WarpGame;
  static constexpr bool kIsUsual = false;

  static bool is_usual(const Weights* /*weights*/) { return false; }
  static bool fits(const State& /*state*/) { return true; }
  // For one warp's evaluator.
  static size_t scratch_bytes(const Weights* /*weights*/) { return 0; }

  FH_HD static Board board(typename Board::Memory& memory, const void* /*weights*/,
                           void* /*scratch*/, int ply) {
    return Board(memory, nullptr, ply);
  }
};

template <bool kHasUsualNet>
struct ChessWarpGame {
  static constexpr bool kIsUsual = kHasUsualNet;
  using State = chess::Position;
  using Evaluator = chess_lanes::WarpEvaluator<kIsUsual>;
  using Board = chess_lanes::WarpBoard<Evaluator>;
  using Usual = ChessWarpGame<true>;

  static bool is_usual(const Weights* weights) { return Evaluator::is_usual(weights); }
  static bool fits(const State& state) { return Board::fits(state); }
  static size_t scratch_bytes(const Weights* weights) { return Evaluator::scratch_bytes(weights); }

  FH_HD static Board board(typename Board::Memory& memory, const void* weights, void* scratch,
                           int ply) {
    return {memory, Evaluator(weights, scratch), ply};
  }
};

template <>
struct WarpGame<Pairing<chess::Position, chess::Evaluator>> : ChessWarpGame<false> {};

}  // namespace foxhound::gpu
