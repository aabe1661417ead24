// A position's analysis, as JSON or CSV.
#pragma once

#include <string>

#include "protocol/service/analysis/analysis_feed.hpp"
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

}  // namespace foxhound
