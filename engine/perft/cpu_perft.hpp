// Cutting a count into pieces, and sharing them among threads.
#pragma once

#include <memory>

#include "engine/core/isa.hpp"
#include "engine/perft/perft.hpp"
#include "engine/perft/perft_table.hpp"

namespace foxhound {

// Subtrees of one depth that together hold all the leaves.
struct Subtrees {
  std::vector<PackedState> roots;
  int depth;

  void deepen(const Rules& rules);
  // Deepens until there are `wanted` of them, or they are too small to be worth it.
  void split(const Rules& rules, size_t wanted);
};

// Subtrees differ greatly in size, so threads need many to finish together.
size_t subtrees_for(int threads);

// Calls `work` once with each number below `count`, on up to `threads` threads, unless stopped.
void share_work(size_t count, int threads, const PerftWatch& watch,
                const std::function<void(size_t)>& work);

// A game's count on the calling thread. A null table merges no positions.
using CountLeaves = LeafCount (*)(const PackedState& state, int depth, PerftTable* table,
                                  const PerftWatch& watch);

CountLeaves chess_leaf_counter(Isa isa);

class CpuPerft final : public PerftCounter {
 public:
  // The table serves every count, and 0 MiB means none. Throws std::bad_alloc.
  CpuPerft(const Rules& rules, CountLeaves count_leaves, int threads, size_t table_mib);

  const Rules& rules() const override { return rules_; }
  LeafCount count(std::span<const PackedState> roots, int depth, const PerftWatch& watch) override;

 private:
  const Rules& rules_;
  CountLeaves count_leaves_;
  int threads_;
  std::unique_ptr<PerftTable> table_;
};

}  // namespace foxhound
