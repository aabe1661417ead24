// Ties parameters to what they set: Foxhound's tunables, or an outside engine's options.
#pragma once

#include "tools/play/players/contestant.hpp"
#include "tools/play/tune/parameter_list.hpp"

namespace foxhound {

// Every tunable that has a step, at the player's value. Throws InputError for an outside engine.
std::vector<Parameter> default_parameters(const PlayerSpec& player);

// From a value for each parameter to what the player is told. An outside engine is started once, to
// ask for its options. Throws InputError if the player lacks a parameter or a part of its range.
std::function<Variation(std::span<const double>)> bind_parameters(
    const std::vector<Parameter>& parameters, const PlayerSpec& player, const Rules& rules,
    Patience patience);

}  // namespace foxhound
