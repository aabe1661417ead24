// The batch analyser: positions in, and a row for each out, in the same order.
#pragma once

#include "protocol/service/analysis/batch_run.hpp"

namespace foxhound {

// `format` is JSON or CSV, whose header is left to the caller.
AnalysisTotals analyze_positions(AnalysisFeed& feed, JobRunner& runner,
                                 const AnalysisSettings& settings, OutputFormat format,
                                 const AnalysisSinks& sinks);

// All of `foxhound analyze`. Throws InputError.
BatchReport analyze_file(const BatchSettings& settings);

}  // namespace foxhound
