#pragma once

#include <memory>
#include <string>
#include <vector>

#include "protocol/service/devices/chosen_runner.hpp"
#include "tools/cli/arguments.hpp"

namespace foxhound::cli {

// Opens the runner that --game, --device, --gpu-id and --threads ask for.
// No job will have a higher depth or node limit than `largest_job`.
ChosenRunner open_chosen_runner(const Arguments& arguments, const std::vector<Profile>& profiles,
                                const Job& largest_job, bool service_lookups = true);

// The same in this process, for another game than --game's.
ChosenRunner open_runner_for(const GameModule& game, const Arguments& arguments,
                             const std::vector<Profile>& profiles, const Job& largest_job,
                             bool service_lookups = true);

}  // namespace foxhound::cli
