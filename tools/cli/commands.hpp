// The subcommands. Each has a file of its own here, and a line in program.cpp.
#pragma once

#include "tools/cli/arguments.hpp"

namespace foxhound::cli {

Command analyze_command();
Command bench_command();
Command book_make_command();
Command book_probe_command();
Command devices_command();
Command experiments_command();
Command export_command();
Command import_command();
Command genfens_command();
Command life_bench_command();
Command life_command();
Command match_command();
Command parity_generate_command();
Command parity_solve_command();
Command parity_verify_command();
Command perft_command();
Command policy_command();
Command review_command();
Command selfplay_command();
Command serve_command();
Command serve_load_command();
Command solve_command();
Command tournament_command();
Command tune_command();
Command stream_command();

}  // namespace foxhound::cli
