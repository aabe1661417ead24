// The batch analyser: positions in, and JSON lines or annotated games out, in the same order.
#pragma once

#include <functional>
#include <string_view>

#include "protocol/service/analysis/analysis_feed.hpp"
#include "protocol/service/analysis/position_search.hpp"

namespace foxhound {

struct AnalysisTotals {
  uint64_t positions = 0;
  uint64_t bad_records = 0;
  uint64_t nodes = 0;
  FeedPlace place;  // Where a later run would go on.
};

struct AnalysisSinks {
  // Whole lines or games, and the totals up to the last of them. It is called when much has
  // gathered or there is nothing else to do, and should pass it on at once.
  std::function<void(std::string_view text, const AnalysisTotals& totals)> write;
  // About input that was repaired, and about bad records where the output has no row for them.
  std::function<void(int64_t line, const std::string& message)> warn;
};

// Searches every position in private scope. If the input breaks off, this writes all that came
// before; ask AnalysisFeed::check_ending afterwards.
AnalysisTotals analyze_positions(AnalysisFeed& feed, JobRunner& runner,
                                 const AnalysisSettings& settings, const AnalysisSinks& sinks);

}  // namespace foxhound
