#pragma once

#include <memory>

#include "tools/play/players/engine_link.hpp"

namespace foxhound {

// A UCI or UGI engine, which is started when it is needed and again after each forfeit. A setting
// that it cannot take is an InputError. `spec` must outlive it.
std::unique_ptr<Contestant> make_outside_engine(const PlayerSpec& spec, const Rules& rules,
                                                Patience patience);

// Starts it only to ask. Throws InputError if it does not start or cannot take its settings.
EngineIntroduction introduce_engine(const PlayerSpec& spec, const Rules& rules, Patience patience);

}  // namespace foxhound
