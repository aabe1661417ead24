// Plays games that cannot be batched: a thread and two contestants for each game.
#pragma once

#include "protocol/service/session/session.hpp"
#include "tools/play/games/game_loop.hpp"
#include "tools/play/players/outside_engine.hpp"

namespace foxhound {

// Who plays, and how.
struct PlaySetup {
  std::vector<PlayerSpec> players;  // GameOrder::players indexes them.
  Adjudication adjudication;
  Patience patience;
  int concurrency = 1;
  // Whole engines inside the process divide the GPU evenly among the games.
  DeviceRequest device{};
  Session::Notify notify = [](const std::string&) {};
  std::shared_ptr<const Tablebase> tablebase{};  // Owns the adjudication's.
};

// A thread ends when the organiser has no game for it. Returns whether a player inside the process
// had a GPU. Throws InputError if an engine is unusable from the start.
bool play_engine_games(const GameModule& game, const PlaySetup& setup, Organiser& organiser);

}  // namespace foxhound
