#include "engine/parity/components.hpp"

#include <algorithm>
#include <iterator>

namespace foxhound::parity {

// Tarjan's algorithm. A vertex's number is its place on the stack, counted from one.
void Components::for_each(std::span<const Vertex> vertices, const VisitVertices& visit) {
  struct Visit {
    Vertex vertex;
    uint32_t next_edge;
    uint32_t lowest;
  };
  std::vector<Visit> path;
  std::vector<Vertex> stack;
  const auto enter = [&](Vertex vertex) {
    stack.push_back(vertex);
    numbers_[vertex] = static_cast<uint32_t>(stack.size());
    path.push_back({vertex, edges_.starts[vertex], numbers_[vertex]});
  };
  for (const Vertex vertex : vertices) numbers_[vertex] = kUnseen;
  for (const Vertex root : vertices) {
    if (numbers_[root] == kUnseen) enter(root);
    while (!path.empty()) {
      Visit& top = path.back();
      if (top.next_edge < edges_.starts[top.vertex + 1]) {
        const Vertex next = edges_.ends[top.next_edge++];
        if (numbers_[next] == kUnseen) {
          enter(next);
        } else {
          top.lowest = lesser(top.lowest, numbers_[next]);
        }
        continue;
      }
      const Visit done = top;
      path.pop_back();
      if (done.lowest < numbers_[done.vertex]) {
        path.back().lowest = lesser(path.back().lowest, done.lowest);
        continue;
      }
      const std::span<const Vertex> component = std::span(stack).subspan(done.lowest - 1);
      for (const Vertex member : component) numbers_[member] = kOutside;
      visit(component);
      stack.resize(done.lowest - 1);
    }
  }
}

void Components::for_each_won_by(int player, std::vector<Vertex> vertices,
                                 std::span<const uint32_t> priorities, const VisitVertices& visit) {
  std::vector<std::vector<Vertex>> waiting;
  waiting.push_back(std::move(vertices));
  while (!waiting.empty()) {
    const std::vector<Vertex> part = std::move(waiting.back());
    waiting.pop_back();
    for_each(part, [&](std::span<const Vertex> component) {
      if (component.size() == 1 && std::ranges::count(edges_.of(component[0]), component[0]) == 0)
        return;
      int64_t highest[2] = {-1, -1};
      for (const Vertex member : component)
        highest[priorities[member] % 2] =
            greater<int64_t>(highest[priorities[member] % 2], priorities[member]);
      if (highest[player] > highest[1 - player]) return visit(component);
      if (highest[player] < 0) return;
      std::ranges::copy_if(component, std::back_inserter(waiting.emplace_back()),
                           [&](Vertex member) { return priorities[member] <= highest[player]; });
    });
  }
}

}  // namespace foxhound::parity
