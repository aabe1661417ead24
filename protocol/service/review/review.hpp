// Reviews games: PGN in, and each game's marks and figures out, in the same order.
#pragma once

#include "protocol/service/analysis/batch_run.hpp"
#include "protocol/service/review/game_review.hpp"

namespace foxhound {

struct ReviewForm {
  OutputFormat format = OutputFormat::kJson;  // Not CSV. HTML's two ends are left to the caller.
  bool json_has_pgn = false;
};

// `feed` gives PgnPositions::kAllThenScript.
AnalysisTotals review_games(AnalysisFeed& feed, JobRunner& runner, const ReviewSettings& settings,
                            ReviewForm form, const AnalysisSinks& sinks);

// Empty for none.
struct ReviewFiles {
  std::string puzzles;
  std::string players;
};

// All of `foxhound review`. Throws InputError.
BatchReport review_file(const BatchSettings& settings, const ReviewFiles& files);
// All of `foxhound analyze --format pgn`: a review's PGN, with no totals.
BatchReport annotate_file(const BatchSettings& settings);

}  // namespace foxhound
