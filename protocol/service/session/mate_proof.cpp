#include "protocol/service/session/mate_proof.hpp"

namespace foxhound {
namespace {

// Some seconds, and enough for a mate in four on a full board.
constexpr int64_t kMostProofNodes = 50'000'000;

bool shows_mate_within(const SearchReport& report, int64_t moves) {
  const Score score = report.lines.front().score;
  return is_decisive(score) && magnitude(moves_to_end(score)) <= moves;
}

}  // namespace

SearchReport with_mate_proof(SearchReport report, const GameModule& module, const Profile& profile,
                             const GameRecord& game, SearchLimits limits,
                             const SearchSignals& signals) {
  const int64_t moves = lesser<int64_t>(limits.mate.value_or(0), kMaxPly);
  if (moves <= 0 || signals.stop || limits.time_left || limits.move_time || limits.nodes ||
      shows_mate_within(report, moves)) {
    return report;
  }
  limits.pruning = false;
  limits.depth = lesser(2 * moves - 1, limits.depth.value_or(kMaxPly));
  limits.nodes = kMostProofNodes;
  // With a table of its own, as the entries of a pruned search prove nothing.
  SearchReport proof = ParallelSearch(module, profile).run(game, limits, signals, nullptr, {});
  if (shows_mate_within(proof, moves)) report.lines = std::move(proof.lines);
  report.nodes += proof.nodes;
  report.elapsed = proof.elapsed;
  return report;
}

}  // namespace foxhound
