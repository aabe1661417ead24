// One CPU thread's search of one game, with the game's type hidden.
#pragma once

#include <span>
#include <vector>

#include "engine/search/node/claims.hpp"
#include "engine/search/node/frame.hpp"
#include "engine/search/table/table.hpp"
#include "engine/search/table/tablebase.hpp"

namespace foxhound {

using CpuStack = SearchStack<kMaxPly, kMaxPly>;

// Hears of each move below which a thread has searched at least WorkerLinks::listened_depth.
class MoveListener {
 public:
  virtual ~MoveListener() = default;

  // The frame at `ply` has the move and its window, and the next is still the child's. `nodes` is
  // roughly the thread's count.
  virtual void searched(const CpuStack& stack, int ply, Score score, uint64_t nodes) = 0;
};

// The CPU's side of Pvs's Port.
struct WorkerLinks {
  struct Effort {
    Move move;
    uint64_t nodes;
  };

  Table* table = nullptr;
  History history{};
  Tuned tuned{nullptr};
  Selectivity selectivity;
  std::span<const Move> root_moves;  // Empty means all.
  Claims* claims = nullptr;          // In a team.
  uint32_t member = 0;
  EntrySink* offload = nullptr;
  Depth export_depth = Depth::kMax + 1;
  MoveListener* listener = nullptr;
  Depth listened_depth{3};
  const Tablebase* tablebase = nullptr;
  TablebaseUse tablebase_use{.most_men = 0};
  Depth tablebase_depth{1};

  uint64_t nodes = 0;
  uint64_t entries_sent = 0;
  uint64_t imports_used = 0;
  uint64_t tablebase_hits = 0;
  // Each root move searched, with `nodes` as it stood after it.
  std::vector<Effort> root_efforts;
};

// Runs whatever search its stack has been set up for.
class Worker {
 public:
  virtual ~Worker() = default;

  virtual bool game_prunes() const = 0;
  virtual void load(const PackedState& root) = 0;

  // As Pvs::run, adding to `links.nodes`.
  virtual bool run_pvs(CpuStack& stack, WorkerLinks& links, int budget) = 0;
  virtual bool run_minimax(CpuStack& stack, WorkerLinks& links, int budget) = 0;
};

}  // namespace foxhound
