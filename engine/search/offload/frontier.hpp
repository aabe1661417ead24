#pragma once

#include <deque>

#include "engine/core/game_record.hpp"
#include "engine/search/jobs/job.hpp"
#include "engine/search/jobs/limits.hpp"
#include "engine/search/node/tunables.hpp"
#include "engine/search/table/table.hpp"

namespace foxhound {

// Predicts the subtrees that a coming depth will need, as one-warp jobs: the rivals of each move
// on the principal line, split where they are too deep for a warp.
class Frontier {
 public:
  Frontier(const GameRecord& root, const Table& table, Tuned tuned)
      : root_(root), table_(table), tuned_(tuned) {}

  // Drops the old prediction.
  void aim(const SearchLine& principal, Depth depth);

  // Does a small amount of work, and may find no job although more will come.
  bool next(Job& job);
  bool is_exhausted() const { return pending_.empty(); }

 private:
  enum class Role { kPrincipal, kRefutes, kFails };

  struct Node {
    PackedState state;
    DrawingKeys drawing_keys;
    Depth depth;
    int ply;
    Role role;
  };

  Window window_at(int ply) const;
  void expand(const Node& node, Move first_move);
  void add_child(const Node& node, Move move, Depth depth, Role role);

  const GameRecord& root_;
  const Table& table_;
  Tuned tuned_;
  SearchLine principal_;
  std::deque<Node> pending_;
};

}  // namespace foxhound
