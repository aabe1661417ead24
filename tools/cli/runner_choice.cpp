#include "tools/cli/runner_choice.hpp"

#include "tools/cli/common_flags.hpp"
#include "tools/cluster/leader.hpp"

namespace foxhound::cli {

ChosenRunner open_chosen_runner(const Arguments& arguments, const std::vector<Profile>& profiles,
                                const Job& largest_job, bool service_lookups) {
  const GameModule& game = chosen_game(arguments);
  if (game.search_style().is_monte_carlo && largest_job.kind == JobKind::kMinimax)
    throw InputError("--search minimax does not apply to Go, which is searched by playouts");
  if (arguments.leader == nullptr)
    return open_runner_for(game, arguments, profiles, largest_job, service_lookups);
  auto jobs = arguments.leader->open_runner(profiles.front(), largest_job);
  return {std::move(jobs), nullptr, arguments.leader->has_gpu(), arguments.leader->description()};
}

ChosenRunner open_runner_for(const GameModule& game, const Arguments& arguments,
                             const std::vector<Profile>& profiles, const Job& largest_job,
                             bool service_lookups) {
  return open_runner_on(
      {chosen_device(arguments), chosen_gpus(arguments), chosen_threads(arguments)}, game, profiles,
      largest_job, service_lookups);
}

}  // namespace foxhound::cli
