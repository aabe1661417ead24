#include "protocol/gtp/live_analysis.hpp"

#include <cmath>

#include "engine/games/go/notation.hpp"
#include "engine/mcts/tree_search.hpp"

namespace foxhound::gtp {
namespace {

std::string analysis_line(std::span<const go::Candidate> candidates) {
  const auto per_myriad = [](double share) { return std::to_string(std::lround(10'000 * share)); };
  std::string line;
  int order = 0;
  for (const auto& [moves, visits, chance, prior] : candidates) {
    // Two standard errors, at their largest.
    const double doubt = 1 / std::sqrt(visits + 1.0);
    line += (line.empty() ? "info move " : " info move ") + go::point_name(go::point_of(moves[0])) +
            " visits " + std::to_string(visits) + " winrate " + per_myriad(chance) + " prior " +
            per_myriad(prior) + " lcb " + per_myriad(greater(chance - doubt, 0.0)) + " order " +
            std::to_string(order++) + " pv";
    for (const Move move : moves) line += ' ' + go::point_name(go::point_of(move));
  }
  return line;
}

}  // namespace

LiveAnalysis::LiveAnalysis(GameRecord game, int threads, Milliseconds interval,
                           text::Channel& channel)
    : thread_([this, game = std::move(game), threads, interval, &channel] {
        go::watch_tree(game, signals_, threads, interval, [&](std::span<const go::Candidate> best) {
          channel.send(analysis_line(best));
          if (channel.has_failed()) signals_.stop = true;
        });
        channel.send("");
      }) {}

}  // namespace foxhound::gtp
