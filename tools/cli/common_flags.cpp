#include "tools/cli/common_flags.hpp"

#include <algorithm>
#include <limits>
#include <thread>

#include "engine/search/root/parallel_search.hpp"
#include "eval/registry/catalog.hpp"
#include "tools/cluster/leader.hpp"

namespace foxhound::cli {

std::vector<Flag> with_device_flags(Flag gpu_flag, std::vector<Flag> own) {
  own.insert(own.end(), {kDeviceFlag, gpu_flag, kThreadsFlag});
  return own;
}

const GameModule& chosen_game(const Arguments& arguments) {
  return find_game(arguments.text(kGameFlag.name).value_or("chess"));
}

DeviceChoice chosen_device(const Arguments& arguments) {
  return DeviceChoice(arguments.choice(kDeviceFlag.name, {"auto", "cpu", "gpu"}).value_or(0));
}

int chosen_gpu_id(const Arguments& arguments) {
  return static_cast<int>(arguments.integer(kGpuIdFlag.name, 0, kHighestGpuId).value_or(0));
}

gpu::DeviceSelection chosen_gpus(const Arguments& arguments) {
  try {
    return {parse_gpu_ids(arguments.text(kGpuIdsFlag.name).value_or("0"))};
  } catch (const InputError& error) {
    throw InputError(std::string("--gpu-id: ") + error.what());
  }
}

int chosen_threads(const Arguments& arguments) {
  constexpr int64_t kMost = ParallelSearch::kMaxThreads;
  const auto cores = std::clamp<int64_t>(std::thread::hardware_concurrency(), 1, kMost);
  return static_cast<int>(arguments.integer(kThreadsFlag.name, 1, kMost).value_or(cores));
}

DeviceRequest chosen_devices(const Arguments& arguments) {
  return {chosen_device(arguments), chosen_gpus(arguments), chosen_threads(arguments)};
}

DeviceRequest chosen_single_device(const Arguments& arguments) {
  // GCC 12 frees a member in nested braces twice if a later one throws.
  const gpu::DeviceSelection gpus{{chosen_gpu_id(arguments)}};
  return {chosen_device(arguments), gpus, chosen_threads(arguments)};
}

uint64_t chosen_seed(const Arguments& arguments) {
  return arguments.integer(kSeedFlag.name, 0, std::numeric_limits<int64_t>::max()).value_or(1);
}

Profile chosen_profile(const Arguments& arguments) {
  return load_profile(chosen_game(arguments),
                      arguments.text(kEvalFileFlag.name).value_or("default"));
}

JobKind chosen_job_kind(const Arguments& arguments) {
  const std::optional<size_t> kind =
      arguments.choice(kSearchFlag.name, {"static", "quiescence", "selective", "minimax"});
  return kind ? JobKind(*kind) : JobKind::kSelective;
}

ChosenRunner open_chosen_runner(const Arguments& arguments, const std::vector<Profile>& profiles,
                                const Job& largest_job, bool service_lookups) {
  const GameModule& game = chosen_game(arguments);
  if (game.search_style().is_monte_carlo && largest_job.kind == JobKind::kMinimax)
    throw InputError("--search minimax does not apply to Go, which is searched by playouts");
  if (arguments.leader == nullptr) {
    return open_runner_on_both(chosen_devices(arguments), game, profiles, largest_job,
                               service_lookups);
  }
  auto jobs = arguments.leader->open_runner(profiles.front(), largest_job);
  return {std::move(jobs), {arguments.leader->has_gpu(), arguments.leader->description()}};
}

}  // namespace foxhound::cli
