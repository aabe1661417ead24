#include "protocol/service/solve/perfect_lines.hpp"

namespace foxhound {

SearchLine played_out(SearchLine line, GameRecord game, const Tablebase& table) {
  RootRanking ranking = table.rank_moves(game, {});
  if (ranking.empty() || line.moves.empty()) return line;
  line.score = Score(ranking.rank_of(line.moves[0]));
  line.bound = Bound::kExact;
  line.moves.resize(1);
  for (;;) {
    game.play(line.moves.back());
    ranking = table.rank_moves(game, {});
    if (ranking.empty()) return line;
    line.moves.push_back(ranking.best_of(game.rules().legal_moves(game.state())).front());
  }
}

}  // namespace foxhound
