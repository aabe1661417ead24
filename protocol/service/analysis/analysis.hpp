// The batch analyser: positions in, and a row for each out, in the same order.
#pragma once

#include <string>
#include "protocol/service/analysis/analysis_feed.hpp"
#include "protocol/service/analysis/batch_run.hpp"
#include "protocol/service/analysis/position_search.hpp"
#include "protocol/service/reporting/json.hpp"

namespace foxhound {

// {"cp":n} or {"mate":n}.
Json score_json(Score score);

Json result_json(const AnalysisItem& item, const PositionAnalysis& analysis, bool lists_lines);
Json error_json(const PositionEntry& entry);

// With `lists_lines` a position has a row for each line, and they have a rank.
std::string csv_header(bool lists_lines);
std::string result_csv(const AnalysisItem& item, const PositionAnalysis& analysis,
                       bool lists_lines);
std::string error_csv(const PositionEntry& entry, bool lists_lines);

// `format` is JSON or CSV, whose header is left to the caller.
AnalysisTotals analyze_positions(AnalysisFeed& feed, JobRunner& runner,
                                 const AnalysisSettings& settings, OutputFormat format,
                                 const AnalysisSinks& sinks);

// All of `foxhound analyze`. Throws InputError.
BatchReport analyze_file(const BatchSettings& settings);

}  // namespace foxhound
