#pragma once

#include "engine/perft/cpu_perft.hpp"

namespace foxhound {

// `rules` are those of a game in eval/registry/games.hpp. A table of 0 MiB is none. Throws
// std::bad_alloc.
std::unique_ptr<PerftCounter> open_cpu_perft(const Rules& rules, int threads, size_t table_mib,
                                             Isa isa = selected_isa());

// Whether, with a table, the CPU counts this game by a shortcut that no GPU can keep up with.
bool has_perft_shortcut(const Rules& rules);

}  // namespace foxhound
