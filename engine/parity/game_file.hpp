// PGSolver's formats for parity games and their solutions. Readers throw InputError, with the line.
#pragma once

#include <functional>

#include "engine/core/input_error.hpp"
#include "engine/core/text.hpp"
#include "engine/parity/game.hpp"

namespace foxhound::parity {

struct GameFile {
  Game game;
  std::vector<uint32_t> ids;  // The file's number for each vertex, in rising order.
};

GameFile read_game(const TextSource& chunks, Warnings& warnings);
Solution read_solution(const TextSource& chunks, const GameFile& file);

using WriteText = std::function<void(std::string_view)>;

void write_game(const Game& game, const WriteText& write);
void write_solution(const GameFile& file, const Solution& solution, const WriteText& write);

}  // namespace foxhound::parity
