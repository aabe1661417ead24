// The flags that several subcommands share. Each reader throws InputError.
#pragma once

#include "engine/search/jobs/game_module.hpp"
#include "engine/search/jobs/job.hpp"
#include "gpu/runtime/devices.hpp"
#include "protocol/service/devices/chosen_runner.hpp"
#include "tools/cli/arguments.hpp"

namespace foxhound {
struct PerftSettings;
}

namespace foxhound::cli {

inline constexpr Flag kGameFlag{"game", "NAME", "The game (default: chess)"};
inline constexpr Flag kDeviceFlag{"device", "DEVICE", "auto, cpu or gpu (default: auto)"};
inline constexpr Flag kGpuIdFlag{"gpu-id", "N", "Which GPU, as `devices` lists them (default: 0)"};
inline constexpr Flag kGpuIdsFlag{"gpu-id", "IDS", "Which GPUs: 0, 0,1 or all (default: 0)"};
inline constexpr Flag kThreadsFlag{"threads", "N", "CPU threads (default: all cores)"};
inline constexpr Flag kSeedFlag{"seed", "N", "Seed for random choices (default: 1)"};
inline constexpr Flag kEvalFileFlag{
    "eval-file", "FILE", "A net file, `default`, or `none` for the hand-written evaluation"};
inline constexpr Flag kSearchFlag{"search", "KIND",
                                  "static, quiescence, selective or minimax (default: selective)"};
inline constexpr Flag kJsonFlag{"json", "", "Print the result as one JSON object"};

// `own`, then --device, `gpu_flag` and --threads.
std::vector<Flag> with_device_flags(Flag gpu_flag, std::vector<Flag> own);

const GameModule& chosen_game(const Arguments& arguments);
DeviceChoice chosen_device(const Arguments& arguments);
int chosen_gpu_id(const Arguments& arguments);
gpu::DeviceSelection chosen_gpus(const Arguments& arguments);
int chosen_threads(const Arguments& arguments);
// The three together, for work on any number of GPUs or on one.
DeviceRequest chosen_devices(const Arguments& arguments);
DeviceRequest chosen_single_device(const Arguments& arguments);
uint64_t chosen_seed(const Arguments& arguments);
Profile chosen_profile(const Arguments& arguments);
JobKind chosen_job_kind(const Arguments& arguments);
// The perft command reads them, and so does each rank of foxhound-mpi.
PerftSettings perft_settings(const Arguments& arguments);

// Opens the runner that --game, --device, --gpu-id and --threads ask for.
// No job will have a higher depth or node limit than `largest_job`.
ChosenRunner open_chosen_runner(const Arguments& arguments, const std::vector<Profile>& profiles,
                                const Job& largest_job, bool service_lookups = true);

}  // namespace foxhound::cli
