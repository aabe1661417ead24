// Where the training stream's games begin.
#pragma once

#include "engine/core/random.hpp"
#include "engine/core/rules.hpp"
#include "eval/chess/policy.hpp"
#include "tools/play/games/played_game.hpp"

namespace foxhound {

// Each side's back rank is its own Chess960 draw, with both castling rights.
PackedState random_chess960_start(const Rules& chess, Random& random);

// A legal position with 3 to 7 men and roughly even material, in a game that is not over. Games
// from the opening seldom reach the drawn endings that look won.
PackedState random_ending(const Rules& chess, Random& random);

// Adds up to `plies` moves that give nothing away in an exchange, drawn as the policy favours them.
// They lead to positions more like those of real games than random moves do.
void add_likely_moves(Opening& opening, const Rules& chess, int plies, const chess::Policy* policy,
                      Random& random);

// How many likely moves turn so many positions into millions, so that few games are played twice.
int likely_plies_to_vary(size_t positions);

}  // namespace foxhound
