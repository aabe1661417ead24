// Plays games that cannot be batched: a thread and two contestants for each game.
#pragma once

#include "protocol/service/session/session.hpp"
#include "tools/play/games/game_loop.hpp"
#include "tools/play/match/outside_engine.hpp"

namespace foxhound {

struct EngineGameSettings {
  std::array<PlayerSpec, 2> players;  // GameOrder::players indexes them.
  Adjudication adjudication;
  Patience patience;
  int concurrency = 1;
  // For whole engines inside the process. The games divide the GPU evenly.
  DeviceSettings device{};
  Session::Notify notify = [](const std::string&) {};
};

// A thread ends when the organiser has no game for it. Returns whether a player inside the process
// had a GPU. Throws InputError if an engine is unusable from the start.
bool play_engine_games(const GameModule& game, const EngineGameSettings& settings,
                       Organiser& organiser);

}  // namespace foxhound
