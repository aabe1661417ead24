#include "engine/parity/generate.hpp"

#include <algorithm>

#include "engine/core/random.hpp"

namespace foxhound::parity {
namespace {

uint32_t random_between(Random& random, uint32_t least, uint32_t most) {
  return least + scale_hash(random.next(), most - least + 1);
}

template <class T>
void shuffle_by(Random& random, std::vector<T>& items) {
  for (size_t i = items.size(); i > 1; --i)
    std::swap(items[i - 1], items[scale_hash(random.next(), static_cast<uint32_t>(i))]);
}

Game random_vertices(const RandomShape& shape, Random& random) {
  Game game;
  for (Vertex vertex = 0; vertex < shape.vertices; ++vertex) {
    game.priorities.push_back(random.below(shape.priorities));
    game.owners.push_back(static_cast<uint8_t>(random.below(2)));
  }
  return game;
}

struct Clusters {
  std::vector<std::pair<Vertex, Vertex>> bridges;
  std::vector<Vertex> ends;  // Of the smallest clusters.

  void divide(Vertex first, Vertex end, int levels, Random& random) {
    constexpr int kParts = 4;
    if (levels == 0 || end - first < kParts) return ends.push_back(end);
    std::vector<Vertex> cuts{first, end};
    while (cuts.size() <= kParts) cuts.push_back(random_between(random, first, end));
    std::ranges::sort(cuts);
    for (int part = 0; part < kParts; ++part)
      divide(cuts[part], cuts[part + 1], levels - 1, random);
    for (uint32_t count = random_between(random, 10, 20); count > 0; --count) {
      const Vertex from = random_between(random, first, end - 1);
      bridges.emplace_back(from, random_between(random, first, end - 1));
    }
  }
};

}  // namespace

Game steady_game(const RandomShape& shape) {
  Random random(shape.seed);
  Game game = random_vertices(shape, random);
  Edges& edges = game.successors;
  std::vector<uint32_t> degrees(shape.vertices);
  for (uint32_t& degree : degrees) {
    degree = random_between(random, shape.least_degree, shape.most_degree);
    edges.starts.push_back(edges.starts.back() + degree);
  }
  shuffle_by(random, degrees);
  for (Vertex vertex = 0; vertex < shape.vertices; ++vertex)
    edges.ends.insert(edges.ends.end(), degrees[vertex], vertex);
  shuffle_by(random, edges.ends);
  return game;
}

Game clustered_game(const RandomShape& shape) {
  Random random(shape.seed);
  Game game = random_vertices(shape, random);
  Clusters clusters;
  clusters.divide(0, shape.vertices, 4, random);
  std::ranges::sort(clusters.bridges);
  auto bridge = clusters.bridges.begin();
  Vertex vertex = 0;
  for (const Vertex end : clusters.ends) {
    for (const Vertex first = vertex; vertex < end; ++vertex) {
      const uint32_t degree = random_between(random, shape.least_degree, shape.most_degree);
      for (uint32_t i = 0; i < lesser(degree, end - first); ++i)
        game.successors.ends.push_back(random_between(random, first, end - 1));
      for (; bridge != clusters.bridges.end() && bridge->first == vertex; ++bridge)
        game.successors.ends.push_back(bridge->second);
      game.successors.finish_vertex();
    }
  }
  return game;
}

}  // namespace foxhound::parity
