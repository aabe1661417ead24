#pragma once

#include "protocol/service/session/session.hpp"
#include "tools/play/players/contestant.hpp"
#include "tools/play/players/gpu_turns.hpp"

namespace foxhound {

// The whole engine inside this process, with its tables, threads and share of a GPU. The player's
// options override `device`. Throws InputError for a bad option, or if a GPU is required and there
// is none. `spec` and `turns` must outlive it.
std::unique_ptr<Contestant> start_session_player(const PlayerSpec& spec, const GameModule& game,
                                                 const DeviceSettings& device, GpuTurns& turns,
                                                 Patience patience, const Session::Notify& notify);

}  // namespace foxhound
