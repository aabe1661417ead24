#pragma once

#include <optional>

#include "engine/perft/perft.hpp"
#include "tools/play/players/engine_link.hpp"

namespace foxhound {

struct PeerBranch {
  std::string move;  // Letters and digits only.
  LeafCount leaves;
};

struct PeerCount {
  std::vector<PeerBranch> branches;
  LeafCount leaves = 0;
};

// A UCI engine that has `go perft`. Every fault is an InputError that names the engine.
class PerftPeer {
 public:
  PerftPeer(const std::string& program, const Rules& rules);

  // `position` is what follows that word in UCI. The time that it gets grows with `expected`.
  PeerCount divide(const std::string& position, MoveStyle style, int depth, LeafCount expected);

 private:
  PeerCount read_count();
  [[noreturn]] void fail(const std::string& fault) const;

  PlayerSpec spec_;
  std::optional<EngineLink> link_;
  bool is_chess960_ = false;
};

}  // namespace foxhound
