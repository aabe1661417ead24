// Strongly connected components, found without recursion.
#pragma once

#include <functional>

#include "engine/parity/game.hpp"

namespace foxhound::parity {

using VisitVertices = std::function<void(std::span<const Vertex>)>;

class Components {
 public:
  explicit Components(const Edges& edges)
      : edges_(edges), numbers_(edges.starts.size(), kOutside) {}

  // Of the graph that `vertices` induce. Each comes after those that it can reach.
  void for_each(std::span<const Vertex> vertices, const VisitVertices& visit);

  // Disjoint, strongly connected sets that hold a cycle, and whose highest priority is of this
  // parity. There is one if any cycle among `vertices` has such a highest priority.
  void for_each_won_by(int player, std::vector<Vertex> vertices,
                       std::span<const uint32_t> priorities, const VisitVertices& visit);

 private:
  static constexpr uint32_t kUnseen = 0;
  static constexpr uint32_t kOutside = ~0U;

  const Edges& edges_;
  std::vector<uint32_t> numbers_;
};

}  // namespace foxhound::parity
