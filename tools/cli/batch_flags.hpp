// The flags that `analyze` and `review` share.
#pragma once

#include "protocol/service/analysis/batch_run.hpp"
#include "tools/cli/arguments.hpp"

namespace foxhound::cli {

inline constexpr Flag kResumedOutputFlag{
    "output", "FILE", "Write to this file. The same command resumes a run that was stopped"};
inline constexpr Flag kSyzygyFlag{"syzygy", "FOLDERS",
                                  "Take the moves and scores of endgames from these Syzygy tables"};

std::optional<Milliseconds> chosen_move_time(const Arguments& arguments);

// The first of `formats` is the default. The result refers to `arguments`.
BatchSettings batch_settings(const Arguments& arguments, const GameModule& game,
                             const std::vector<OutputFormat>& formats);

// Logs its summary, and returns the exit status.
int conclude(const BatchReport& report);

}  // namespace foxhound::cli
