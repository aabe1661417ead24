#pragma once

#include <optional>

#include "engine/perft/perft.hpp"
#include "tools/process/child_process.hpp"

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
  void allow(double seconds);
  void send(const std::string& line);
  std::string read_line();
  void read_until(std::string_view wanted);
  void check(ChildProcess::Status status) const;
  [[noreturn]] void fail(const std::string& fault) const;

  std::string program_;
  std::optional<ChildProcess> process_;
  std::string last_sent_;
  bool is_chess960_ = false;
  ChildProcess::Deadline deadline_;
};

}  // namespace foxhound
