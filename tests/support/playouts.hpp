// Random positions, and an independent minimax to judge searches by.
#pragma once

#include <algorithm>
#include <vector>

#include "engine/core/game_record.hpp"
#include "engine/core/random.hpp"
#include "engine/search/jobs/job.hpp"

namespace foxhound::testing {

inline GameRecord game_at(const Rules& rules, std::string_view position,
                          const std::vector<std::string>& moves = {}) {
  Warnings warnings;
  GameRecord game(rules, rules.parse_position(position, warnings));
  for (const std::string& move : moves) game.play(rules.parse_move(game.state(), move));
  return game;
}

// Stops early if the game ends.
inline GameRecord play_randomly(GameRecord game, int plies, Random& random) {
  for (int ply = 0; ply < plies && !game.outcome(); ++ply) {
    const std::vector<Move> moves = game.rules().legal_moves(game.state());
    game.play(moves[random.below(moves.size())]);
  }
  return game;
}

// Some of them are finished.
inline std::vector<GameRecord> random_games(const Rules& rules, int count, uint64_t seed) {
  Random random(seed);
  std::vector<GameRecord> games;
  games.reserve(count);
  const int longest = rules.name() == "chess" ? 250 : rules.name() == "cube3" ? 12 : 40;
  for (int i = 0; i < count; ++i)
    games.push_back(play_randomly(GameRecord(rules), random.below(longest), random));
  return games;
}

inline Job job_for(const GameRecord& game, JobKind kind, int depth) {
  Job job;
  job.state = game.state();
  job.drawing_keys = game.drawing_keys();
  job.kind = kind;
  job.depth = Depth(depth);
  return job;
}

struct ReferenceValue {
  Score score;
  uint64_t nodes;
};

// Plain recursion over the rules. `evaluate` takes a PackedState.
template <class Evaluate>
ReferenceValue reference_minimax(const Rules& rules, const PackedState& state,
                                 const DrawingKeys& earlier, int depth, const Evaluate& evaluate,
                                 int ply = 0) {
  const std::vector<Move> moves = rules.legal_moves(state);
  if (moves.empty()) return {score_of(rules.outcome_without_moves(state), ply), 1};
  if (ply > 0 && (rules.is_drawn_by_rule(state) || earlier.contains(short_key(rules.key(state)))))
    return {Score::kDraw, 1};
  if (depth == 0) return {evaluate(state), 1};
  DrawingKeys line = earlier;
  line.add(short_key(rules.key(state)));
  ReferenceValue best{-Score::kInfinite, 1};
  for (const Move move : moves) {
    PackedState child = state;
    rules.play(child, move);
    const ReferenceValue value =
        reference_minimax(rules, child, line, depth - 1, evaluate, ply + 1);
    best = {std::max(best.score, -value.score), best.nodes + value.nodes};
  }
  return best;
}

// In the jobs' order. It sets their ids.
inline std::vector<JobResult> run_jobs(JobRunner& runner, std::vector<Job> jobs) {
  std::vector<JobResult> results(jobs.size());
  for (size_t sent = 0, received = 0; received < jobs.size();) {
    for (; sent < jobs.size(); ++sent) {
      jobs[sent].id = sent;
      if (!runner.try_submit(jobs[sent])) break;
    }
    JobResult result;
    if (runner.try_collect(result)) {
      results.at(result.id) = result;
      ++received;
    } else {
      runner.wait();
    }
  }
  return results;
}

}  // namespace foxhound::testing
