#include "engine/mcts/tree_search.hpp"

#include <thread>

#include "engine/mcts/playout_device.hpp"
#include "engine/mcts/tree.hpp"
#include "engine/search/root/time_manager.hpp"

namespace foxhound::go {
namespace {

// One thread's playouts in hand.
class Grower {
 public:
  Grower(Tree& tree, PlayoutDevice& device) : tree_(tree), device_(device) {}

  void grow(size_t count) {
    descents_.resize(count);
    starts_.resize(count);
    ends_.resize(count);
    for (size_t i = 0; i < count; ++i) starts_[i] = tree_.descend(descents_[i]);
    device_.run(Policy::kHeavy, starts_, ends_);
    for (size_t i = 0; i < count; ++i) tree_.learn(descents_[i], ends_[i]);
  }

 private:
  Tree& tree_;
  PlayoutDevice& device_;
  std::vector<Tree::Descent> descents_;
  std::vector<PlayoutStart> starts_;
  std::vector<PlayoutEnd> ends_;
};

uint64_t most_playouts(const SearchLimits& limits) {
  int64_t depth = limits.depth.value_or(kDeepestTree);
  if (limits.mate) depth = lesser(depth, 2 * clamped<int64_t>(*limits.mate, 0, kDeepestTree));
  const auto most = static_cast<int64_t>(playouts_for_depth(depth));
  return clamped<int64_t>(limits.nodes.value_or(most), 1, most);
}

// A game of Go is long, so a clock is spread over the moves that the board has room for.
SearchLimits paced(SearchLimits limits, const Position& root) {
  constexpr int kFewestMoves = 15;
  constexpr int kMovesOfATimeManager = 40;
  if (!limits.time_left || limits.moves_to_go.value_or(0) > 0) return limits;
  const int moves = kFewestMoves + root.goban().empty().count() / 4;
  limits.moves_to_go = moves;
  if (moves > kMovesOfATimeManager)
    limits.time_left = *limits.time_left / moves * kMovesOfATimeManager;
  return limits;
}

class TreeSearch {
 public:
  TreeSearch(const GameRecord& game, const SearchLimits& limits, const SearchSignals& signals,
             const MonteCarloSearch::Resources& resources)
      : limits_(limits),
        signals_(signals),
        tree_(game.state().as<Position>(), limits.root_moves, game.drawing_keys(),
              resources.tree_bytes),
        time_(paced(limits, game.state().as<Position>()), resources.tuned, std::nullopt),
        most_playouts_(most_playouts(limits)),
        clock_start_(limits.start) {}

  SearchReport run(int threads, const std::function<void(const SearchReport&)>& on_progress) {
    const std::unique_ptr<PlayoutDevice> cpu = open_cpu_playouts();
    {
      std::vector<std::jthread> helpers;
      for (int i = 1; i < threads; ++i)
        helpers.emplace_back([&](std::stop_token stop) { help(*open_cpu_playouts(), 1, stop); });
      if (uses_device())
        helpers.emplace_back([&](std::stop_token stop) { help(*limits_.playouts, kBatch, stop); });
      Grower grower(tree_, *cpu);
      uint64_t next_report = playouts_for_depth(1);
      for (uint32_t round = 1; grower.grow(1), !must_stop(round); ++round) {
        if (tree_.playouts() < next_report) continue;
        if (on_progress) on_progress(report());
        next_report = std::bit_floor(2 * tree_.playouts());
      }
      for (std::jthread& helper : helpers) helper.request_stop();
    }
    return report();
  }

 private:
  static constexpr size_t kBatch = 1024;

  // A batch takes some milliseconds, and the search waits for the last one.
  bool uses_device() const {
    constexpr Milliseconds kShortest{100};
    return limits_.playouts != nullptr && time_.hard_limit().value_or(kShortest) >= kShortest;
  }

  void help(PlayoutDevice& device, size_t largest_batch, const std::stop_token& stop) {
    // Playouts in hand teach the tree nothing, so they stay a small part of it.
    constexpr uint64_t kKnownPerUnknown = 8;
    Grower grower(tree_, device);
    for (uint64_t done = 0; !stop.stop_requested() && done < most_playouts_;
         done = tree_.playouts()) {
      const uint64_t wanted = lesser(done / kKnownPerUnknown + 1, most_playouts_ - done);
      grower.grow(lesser<uint64_t>(wanted, largest_batch));
      if (largest_batch > 1) device_playouts_ += lesser<uint64_t>(wanted, largest_batch);
    }
  }

  bool must_stop(uint32_t round) {
    constexpr uint32_t kRoundsPerReview = 64;
    constexpr Milliseconds kLastBatch{15};
    if (signals_.stop || tree_.playouts() >= most_playouts_) return true;
    const Clock::time_point now = Clock::now();
    if (signals_.pondering) clock_start_ = now;
    if (signals_.pondering) return false;
    const std::chrono::duration<double> used = now - clock_start_;
    const auto hard = time_.hard_limit();
    if (hard && used + (uses_device() ? kLastBatch : Milliseconds(0)) >= *hard) return true;
    const auto soft = time_.soft_limit({});
    if (!soft || round % kRoundsPerReview != 0) return false;
    // The rest of the time could not change the choice.
    const double playouts_left = static_cast<double>(tree_.playouts()) * (*soft / used - 1);
    return static_cast<double>(tree_.best_margin()) > playouts_left;
  }

  SearchReport report() const {
    SearchReport report;
    report.lines = tree_.best_lines(limits_.lines);
    report.selective_depth = tree_.longest_line();
    if (uses_device()) report.offload.emplace().nodes = device_playouts_;
    report.nodes = tree_.playouts() - (report.offload ? report.offload->nodes : 0);
    report.elapsed = std::chrono::floor<Milliseconds>(Clock::now() - limits_.start);
    report.table_permille = tree_.permille_full();
    return report;
  }

  const SearchLimits& limits_;
  const SearchSignals& signals_;
  Tree tree_;
  TimeManager time_;
  uint64_t most_playouts_;
  Clock::time_point clock_start_;
  std::atomic<uint64_t> device_playouts_{0};
};

class GoSearch final : public MonteCarloSearch {
 public:
  SearchReport run(const GameRecord& game, const SearchLimits& limits, const SearchSignals& signals,
                   const Resources& resources,
                   const std::function<void(const SearchReport&)>& on_progress) const override {
    return TreeSearch(game, limits, signals, resources).run(resources.threads, on_progress);
  }

  std::unique_ptr<JobRunner> open_cpu_runner(const GameModule& game, int threads) const override {
    std::vector<std::unique_ptr<PlayoutDevice>> devices(threads);
    for (auto& device : devices) device = open_cpu_playouts();
    return open_tree_runner(game, std::move(devices), 1);
  }
};

}  // namespace

const MonteCarloSearch& tree_search() {
  static const GoSearch search;
  return search;
}

void watch_tree(const GameRecord& game, const SearchSignals& signals, int threads,
                Milliseconds interval,
                const std::function<void(std::span<const Candidate>)>& show) {
  constexpr size_t kTreeBytes = size_t{256} << 20;
  constexpr size_t kMostShown = 30;
  Tree tree(game.state().as<Position>(), {}, game.drawing_keys(), kTreeBytes);
  const auto grow = [&](const auto& between_playouts) {
    const std::unique_ptr<PlayoutDevice> cpu = open_cpu_playouts();
    Grower grower(tree, *cpu);
    do {
      grower.grow(1);
      between_playouts();
    } while (!signals.stop && tree.playouts() < playouts_for_depth(kDeepestTree));
  };
  {
    std::vector<std::jthread> helpers;
    for (int i = 1; i < threads; ++i) helpers.emplace_back([&] { grow([] {}); });
    Clock::time_point shown = Clock::now();
    grow([&] {
      if (Clock::now() - shown < interval) return;
      show(tree.candidates(kMostShown));
      shown = Clock::now();
    });
  }
  show(tree.candidates(kMostShown));
}

}  // namespace foxhound::go
