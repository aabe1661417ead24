// Parity games. Even wins a play if the highest priority that it sees infinitely often is even.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "engine/core/portable.hpp"

namespace foxhound::parity {

using Vertex = uint32_t;

inline constexpr Vertex kNoVertex = ~Vertex{0};
inline constexpr size_t kMostVertices = size_t{1} << 29;
inline constexpr size_t kMostEdges = 4'000'000'000;

// Players are 0 for Even and 1 for Odd.
inline constexpr uint8_t kUndecided = 2;

// Compressed sparse rows.
struct Edges {
  std::vector<uint32_t> starts{0};  // One more than there are vertices.
  std::vector<Vertex> ends;

  std::span<const Vertex> of(Vertex from) const {
    return {ends.data() + starts[from], ends.data() + starts[from + 1]};
  }

  void finish_vertex() { starts.push_back(static_cast<uint32_t>(ends.size())); }
  Edges reversed() const;
};

// Every vertex has a successor.
struct Game {
  std::vector<uint32_t> priorities;  // Below twice the number of vertices.
  std::vector<uint8_t> owners;
  Edges successors;

  uint32_t size() const { return static_cast<uint32_t>(owners.size()); }
};

struct Solution {
  std::vector<uint8_t> winners;
  std::vector<Vertex> moves;  // Where the owner is the winner.

  explicit Solution(size_t size = 0) : winners(size, kUndecided), moves(size, kNoVertex) {}
};

// Small numbers of the same order and parity. Neighbours of one parity become one if `merges`.
std::vector<uint32_t> renumbered(std::span<const uint64_t> priorities, bool merges);

}  // namespace foxhound::parity
