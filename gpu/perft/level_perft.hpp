// Perft by levels: breadth first while memory lasts, and depth first over the pieces beyond that.
#pragma once

#include "engine/perft/chess/chess_tree.hpp"
#include "eval/registry/games.hpp"
#include "gpu/perft/gpu_perft.hpp"
#include "gpu/perft/leaf_warp.hpp"
#include "gpu/perft/level_memory.hpp"

namespace foxhound::gpu {

// A Launcher has device(), run(threads, step) and run_warps(warps, step). Launches run in order.
template <PerftTree Tree, class Launcher>
class LevelPerft final : public GpuPerft {
 public:
  template <class... Arguments>
  LevelPerft(const Rules& rules, bool merges, Arguments... launcher_arguments)
      : rules_(rules),
        merges_(merges),
        launcher_(launcher_arguments...),
        budget_(device().free_memory() / 8 * 7),
        most_links_(clamped<size_t>(budget_ / 8 / kLinkBytes, kMaxMoves, kMostLinks)),
        levels_(device(), budget_ / 8 * 7, kNodeBytes + (merges ? 2 * sizeof(uint32_t) : 0)),
        totals_(allocate<PerftTotals>(1)),
        links_(allocate<Link>(most_links_)),
        tallies_(allocate<uint32_t>(most_links_)) {
    if (merges) fresh_ = {allocate<Node>(most_links_), allocate<SharedCount>(most_links_)};
  }

  const Rules& rules() const override { return rules_; }
  std::string device_name() const override { return name_; }

  LeafCount count(std::span<const PackedState> roots, int depth, const PerftWatch& watch) override {
    if (depth == 0) return roots.size();
    watch_ = &watch;
    device().zero(totals_, sizeof(PerftTotals));
    Level level = open_level(0, depth, roots.size());
    for (size_t first = 0; first < roots.size() && !watch.is_stopped(); first += level.size) {
      level.size = lesser<size_t>(level.capacity, roots.size() - first);
      upload(roots.subspan(first, level.size), level.frontier);
      count_level(level, Share{0, 1}.part(first, first + level.size, roots.size()));
    }
    const PerftTotals totals = read_totals();
    return totals.has_overflowed != 0 ? kTooManyLeaves : totals.leaves.value();
  }

 private:
  using Node = typename Tree::Node;

  // A launch then takes milliseconds, which hides its cost and keeps `stop` prompt.
  static constexpr size_t kMostLinks = 1 << 24;
  static constexpr size_t kMostParents = 1 << 23;  // Their links can be numbered in 32 bits.
  static constexpr size_t kLargestLevel = 1 << 30;
  static constexpr size_t kNodeBytes = sizeof(SharedCount) + (sizeof(Node) + 3) / 4 * 4;
  static constexpr size_t kLinkBytes = sizeof(Link) + sizeof(uint32_t) + kNodeBytes;
  static constexpr int kLeafPlies = 3;  // A link, and the two plies of LeafWarp.

  struct Level {
    size_t ply;
    int depth;  // What is left to count below it.
    Frontier<Node> frontier;
    uint32_t* slots;  // Twice `capacity`, when merging.
    uint32_t capacity;
    uint32_t size = 0;
  };

  // Consecutive positions of a level, whose moves are in `links_`.
  struct Chunk {
    Frontier<Node> parents;
    uint32_t size;
    uint32_t links;
  };

  // A stretch of the whole count, for reports of progress.
  struct Share {
    double start, end;

    double at(size_t done, size_t all) const { return start + (end - start) * done / all; }
    Share part(size_t from, size_t to, size_t all) const { return {at(from, all), at(to, all)}; }
  };

  Device& device() { return launcher_.device(); }

  template <class T>
  T* allocate(size_t count) {
    return reinterpret_cast<T*>(buffers_.emplace_back(device().allocate(count * sizeof(T))).get());
  }

  PerftTotals read_totals() {
    PerftTotals totals{};
    device().copy(&totals, totals_, sizeof(totals));
    return totals;
  }

  void upload(std::span<const PackedState> roots, Frontier<Node> frontier) {
    std::vector<Node> nodes;
    for (const PackedState& root : roots) nodes.push_back(Tree::root(root));
    const std::vector<SharedCount> ones(roots.size(), {1, 0});
    device().copy(frontier.nodes, nodes.data(), nodes.size() * sizeof(Node));
    device().copy(frontier.weights, ones.data(), ones.size() * sizeof(SharedCount));
  }

  Level open_level(size_t ply, int depth, size_t wanted) {
    // Only merging gains from a level that is larger than one launch fills.
    wanted = lesser(wanted, merges_ ? kLargestLevel : most_links_);
    const auto [start, items] = levels_.take(ply, wanted, greater(depth - kLeafPlies, 0));
    return {ply,
            depth,
            {reinterpret_cast<Node*>(start + items * sizeof(SharedCount)),
             reinterpret_cast<SharedCount*>(start)},
            reinterpret_cast<uint32_t*>(start + items * kNodeBytes),
            static_cast<uint32_t>(items)};
  }

  uint32_t list_links(const Node* parents, uint32_t count, uint32_t room) {
    device().zero(&totals_->links, sizeof(uint32_t));
    launcher_.run(count, ListLinks<Tree>{parents, links_, room, totals_});
    return read_totals().links;
  }

  // As many parents as probably fit, and fewer if they do not. `room` holds any one's moves.
  Chunk list_chunk(const Level& level, uint32_t first, uint32_t room, double& branching) {
    const Frontier<Node> parents = level.frontier.from(first);
    const size_t most = lesser<size_t>(level.size - first, lesser(most_links_, kMostParents));
    for (;;) {
      const auto fitting = static_cast<size_t>(0.9 * room / greater(branching, 0.5));
      const auto size = static_cast<uint32_t>(clamped<size_t>(fitting, 1, most));
      const uint32_t links = list_links(parents.nodes, size, room);
      branching = static_cast<double>(links) / size;
      if (links <= room) return {parents, size, links};
    }
  }

  void count_level(const Level& level, Share share) {
    if (level.size == 0) return;
    if (level.depth <= kLeafPlies) return count_last_level(level, share);
    const uint32_t sample = lesser<uint32_t>(level.size, 1 << 16);
    double branching = static_cast<double>(list_links(level.frontier.nodes, sample, 0)) / sample;
    Level next = open_level(level.ply + 1, level.depth - 1,
                            static_cast<size_t>(1.25 * branching * level.size) + kMaxMoves);
    const size_t least_room =
        greater<size_t>(lesser<size_t>(next.capacity, most_links_) / 4, kMaxMoves);
    for (uint32_t first = 0; first < level.size;) {
      const uint32_t start = first;
      next.size = 0;
      if (merges_) device().zero(next.slots, 2 * sizeof(uint32_t) * next.capacity);
      while (first < level.size && next.capacity - next.size >= least_room) {
        if (watch_->is_stopped()) return;
        const uint32_t room = lesser<size_t>(next.capacity - next.size, most_links_);
        const Chunk chunk = list_chunk(level, first, room, branching);
        add_children(chunk, next);
        first += chunk.size;
      }
      count_level(next, share.part(start, first, level.size));
    }
  }

  void add_children(const Chunk& chunk, Level& next) {
    if (chunk.links == 0) return;
    const Frontier<Node> children = merges_ ? fresh_ : next.frontier.from(next.size);
    launcher_.run(chunk.links, PlayLinks<Tree>{chunk.parents, links_, children, merges_});
    if (!merges_) {
      next.size += chunk.links;
      return;
    }
    const Merge<Node> merge{fresh_,     next.frontier,     tallies_,
                            next.slots, 2 * next.capacity, totals_};
    device().zero(&totals_->kept, sizeof(uint32_t));
    launcher_.run(chunk.links, ClaimSlots<Node>{merge});
    launcher_.run(chunk.links, KeepClaims<Node>{merge, next.size});
    next.size += read_totals().kept;
  }

  void count_last_level(const Level& level, Share share) {
    for (uint32_t first = 0; first < level.size && !watch_->is_stopped();) {
      const Chunk chunk = list_chunk(level, first, most_links_, last_branching_);
      watch_->report(share.at(first, level.size));
      first += chunk.size;
      if (chunk.links == 0) continue;
      const Node* parents = chunk.parents.nodes;
      device().zero(tallies_, chunk.size * sizeof(uint32_t));
      if (level.depth == kLeafPlies) {
        launcher_.run_warps((chunk.links + kLanes - 1) / kLanes,
                            LeafWarp<Tree>{parents, links_, chunk.links, tallies_});
      } else {
        launcher_.run(chunk.links, TallyShallow<Tree>{parents, links_, tallies_, level.depth == 2});
      }
      const uint32_t threads = lesser<uint32_t>((chunk.size + 15) / 16, 1 << 14);
      launcher_.run(threads,
                    SumTallies{tallies_, chunk.parents.weights, chunk.size, threads, totals_});
    }
  }

  const Rules& rules_;
  bool merges_;
  Launcher launcher_;  // Before the memory, which must not outlive its device.
  std::string name_ = device().info().name;
  size_t budget_;
  size_t most_links_;
  LevelMemory levels_;
  std::vector<Allocation> buffers_;
  PerftTotals* totals_;
  Link* links_;
  uint32_t* tallies_;  // While merging, it holds the claims instead.
  Frontier<Node> fresh_{};
  double last_branching_ = 1;
  const PerftWatch* watch_ = nullptr;
};

template <Game G>
using DeviceTree = std::conditional_t<std::is_same_v<G, chess::Position>,
                                      chess::ChessTree<chess::HalfBoardSliders>,
                                      PlainTree<typename RulesOwner<G>::State>>;

template <class Launcher, class Argument>
std::unique_ptr<GpuPerft> open_level_perft(const Rules& rules, bool merges,
                                           Argument launcher_argument) {
  std::unique_ptr<GpuPerft> counter;
  for_each_game([&]<class Pair>(Pair /*pairing*/) {
    using State = typename Pair::State;
    if (Notation<State>::kName != rules.name()) return;
    counter =
        std::make_unique<LevelPerft<DeviceTree<State>, Launcher>>(rules, merges, launcher_argument);
  });
  return counter;
}

}  // namespace foxhound::gpu
