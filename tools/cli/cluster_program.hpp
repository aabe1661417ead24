#pragma once

#include <span>

#include "tools/cluster/post.hpp"

namespace foxhound::cli {

struct RankPlace {
  int rank;
  int ranks;
  int rank_on_machine;
  int threads;  // Its share of the machine's.
};

// All of `foxhound-mpi`, for one rank, given the words after its name. Returns the exit status.
int run_rank(std::span<const char* const> words, const RankPlace& place, cluster::Post& post);

}  // namespace foxhound::cli
