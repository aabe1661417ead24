#pragma once

#include <functional>
#include <span>
#include "tools/cluster/post.hpp"

namespace foxhound::cli {

// All of `foxhound`, given the words after its name. Returns the exit status.
int run_program(std::span<const char* const> words);

// Returns the status that `work` does, or reports its exception.
int run_reporting_errors(const std::function<int()>& work);

struct RankPlace {
  int rank;
  int ranks;
  int rank_on_machine;
  int threads;  // Its share of the machine's.
};

// All of `foxhound-mpi`, for one rank, given the words after its name. Returns the exit status.
int run_rank(std::span<const char* const> words, const RankPlace& place, cluster::Post& post);

}  // namespace foxhound::cli
