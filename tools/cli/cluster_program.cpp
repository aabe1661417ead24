
#include <thread>

#include "tools/cli/commands.hpp"
#include "tools/cli/common_flags.hpp"
#include "tools/cli/output.hpp"
#include "tools/cli/program.hpp"
#include "tools/cluster/leader.hpp"
#include "tools/cluster/post.hpp"
#include "tools/perft/perft_tasks.hpp"

namespace foxhound::cli {
namespace {

constexpr std::string_view kClusterUsage =
    "Usage: mpirun -n N foxhound-mpi perft|analyze|selfplay [FLAGS]\n"
    "Each takes the flags that it does in foxhound, and --help.";

std::optional<Command> cluster_command(std::string_view name) {
  for (const Command& command : {perft_command(), analyze_command(), selfplay_command()}) {
    if (command.name == name) return command;
  }
  return std::nullopt;
}

// A launcher that shows each rank its own GPU makes that number 0.
int gpu_of(const RankPlace& place) {
  try {
    return place.rank_on_machine % static_cast<int>(gpu::list_devices().size());
  } catch (const gpu::GpuError&) {
    return 0;
  }
}

void work_as_rank(Arguments arguments, const RankPlace& place, cluster::Post& post) {
  arguments.set_default(kThreadsFlag.name, std::to_string(place.threads));
  if (chosen_device(arguments) != DeviceChoice::kCpu)
    arguments.set_default(kGpuIdFlag.name, std::to_string(gpu_of(place)));
  const auto open_runner = [&](const Profile& profile, const Job& largest_job) {
    // The leader shares the work out by what each rank first tells it, so a rank has one device.
    ChosenRunner chosen =
        open_runner_on(chosen_devices(arguments), chosen_game(arguments), {profile}, largest_job);
    const bool is_gpu = chosen.used().has_gpu;
    return cluster::Opened<JobRunner>{std::move(chosen.jobs), is_gpu};
  };
  work_for_leader(post, {chosen_game(arguments).rules(), open_runner,
                         [&] { return open_perft_counter(perft_settings(arguments)); }});
}

// Every rank reads the same words, so all of them stop here together.
Arguments checked_arguments(const Command& command, std::span<const char* const> words) {
  Arguments arguments(command, words);
  chosen_game(arguments);
  chosen_device(arguments);
  return arguments;
}

int lead(std::span<const char* const> words, const RankPlace& place, cluster::Post& post) {
  const std::string_view first = words.empty() ? "" : words.front();
  const std::optional<Command> command = cluster_command(first);
  if (!command) {
    if (first != "--help" && first != "--version")
      throw InputError("foxhound-mpi runs perft, analyze or selfplay, not " + in_quotes(first));
    print_line(first == "--help" ? kClusterUsage : "Foxhound " FOXHOUND_VERSION);
    return kExitOk;
  }
  Arguments arguments = checked_arguments(*command, words);
  if (arguments.has("help")) {
    print(help_text(*command));
    return kExitOk;
  }
  cluster::LocalPost local(post);
  const std::jthread own_worker(work_as_rank, arguments, place, std::ref(local.worker_end()));
  cluster::Leader leader(local.leader_end(), place.ranks);
  arguments.leader = &leader;
  return command->run(arguments);
}

}  // namespace

int run_rank(std::span<const char* const> words, const RankPlace& place, cluster::Post& post) {
  if (place.rank == 0) return run_reporting_errors([&] { return lead(words, place, post); });
  try {
    if (const std::optional<Command> command =
            cluster_command(words.empty() ? "" : words.front())) {
      const Arguments arguments = checked_arguments(*command, words);
      if (!arguments.has("help")) work_as_rank(arguments, place, post);
    }
  } catch (const InputError&) {  // NOLINT(bugprone-empty-catch)
    // Rank 0 reports it.
  }
  return kExitOk;
}

}  // namespace foxhound::cli
