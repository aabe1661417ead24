// The analyser's output lines. They are formatted by hand, as a GPU finishes a position every few
// microseconds.
#pragma once

#include <string>

#include "protocol/service/analysis/analysis_feed.hpp"
#include "protocol/service/analysis/position_search.hpp"

namespace foxhound {

// In quotes and as valid UTF-8, whatever the bytes of `text`.
void append_json_string(std::string& json, std::string_view text);

// `more_members` is JSON, with a comma before each member.
void append_result_line(std::string& json, const AnalysisItem& item,
                        const PositionAnalysis& analysis, bool lists_lines,
                        std::string_view more_members = {});
void append_error_line(std::string& json, const PositionEntry& entry);

}  // namespace foxhound
