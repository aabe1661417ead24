#include "engine/perft/chess/last_moves.hpp"

#include <mutex>

#include "engine/games/chess/notation.hpp"
#include "engine/perft/cpu_perft.hpp"
#include "engine/perft/tree.hpp"

namespace foxhound::chess {
namespace {

void classify_lines(const Position& position, int depth, LastMoves& found) {
  MoveBuffer moves;
  PlainTree<Position>::list_moves(position, moves);
  for (const Move move : moves) {
    const Position next = after(position, move);
    if (depth > 1) {
      classify_lines(next, depth - 1, found);
      continue;
    }
    ++found.leaves;
    found.captures += next.pieces(next.side()) != position.pieces(next.side());
    found.en_passant += kind_of(move) == MoveKind::kEnPassant;
    found.castles += kind_of(move) == MoveKind::kCastle;
    found.promotions += is_promotion(move);
    found.checks += next.in_check();
    found.mates += next.in_check() && count_moves(next) == 0;
  }
}

}  // namespace

LastMoves classify_last_moves(const PackedState& root, int depth, int threads,
                              const PerftWatch& watch) {
  if (depth == 0) return {.leaves = 1};
  Subtrees subtrees{{root}, depth};
  subtrees.split(rules_of<Position>(), subtrees_for(threads));
  LastMoves total;
  std::mutex adding;
  share_work(subtrees.roots.size(), threads, watch, [&](size_t i) {
    LastMoves found;
    classify_lines(subtrees.roots[i].as<Position>(), subtrees.depth, found);
    const std::lock_guard lock(adding);
    for (const auto kind :
         {&LastMoves::leaves, &LastMoves::captures, &LastMoves::en_passant, &LastMoves::castles,
          &LastMoves::promotions, &LastMoves::checks, &LastMoves::mates}) {
      total.*kind += found.*kind;
    }
  });
  return total;
}

}  // namespace foxhound::chess
