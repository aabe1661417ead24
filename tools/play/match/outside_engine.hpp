#pragma once

#include <memory>

#include "tools/play/match/engine_text.hpp"

namespace foxhound {

// Starts a UCI or UGI engine, which is restarted after each forfeit. Throws InputError if it does
// not start or lacks an option that it is given. `spec` must outlive it.
std::unique_ptr<Contestant> start_outside_engine(const PlayerSpec& spec, const Rules& rules,
                                                 Patience patience);

// Starts it in the same way, only to ask.
std::vector<EngineOption> list_engine_options(const PlayerSpec& spec, const Rules& rules,
                                              Patience patience);

}  // namespace foxhound
