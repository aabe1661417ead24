#pragma once

#include <algorithm>

#include "engine/core/isa.hpp"
#include "engine/core/random.hpp"
#include "eval/registry/games.hpp"
#include "gpu/experiments/lab.hpp"
#include "gpu/experiments/small_searches.hpp"
#include "gpu/experiments/split_search.hpp"
#include "gpu/runtime/device_array.hpp"

namespace foxhound::gpu {

// Minimax goes kTopPlies on the CPU and kThreadPlies on the GPU. The rest look kPliesAhead.
struct FoxTrials {
  using State = fox_and_hounds::Position;
  using Evaluator = fox_and_hounds::Evaluator;
  static constexpr std::string_view kStart = Notation<State>::kStart;
  static constexpr int kTopPlies = 9;
  static constexpr int kThreadPlies = 7;
  static constexpr int kPliesAhead = 4;
};

struct SyntheticTrials {
  using State = synthetic::Position;
  using Evaluator = synthetic::Evaluator;
  static constexpr std::string_view kStart = "1b1b1b1b/8/8/8/8/8/8/W1W1W1W1 w";
  static constexpr int kTopPlies = 6;
  static constexpr int kThreadPlies = 4;
  static constexpr int kPliesAhead = 6;
};

template <class Launcher>
class DeviceLab final : public Lab {
 public:
  explicit DeviceLab(int device_id) : launcher_(device_id) {}

  const std::string& device_name() const override { return name_; }

  Comparison compare(LabGame game, LabSearch search, const LabOptions& options) override {
    return game == LabGame::kSynthetic ? compare_in<SyntheticTrials>(search, options)
                                       : compare_in<FoxTrials>(search, options);
  }

  SplitComparison compare_splits(const LabOptions& options) override {
    const CellOrder order(options.is_small ? 8 : Qubic::kCellCount);
    Score naive{};
    Score shared{};
    Score serial{};
    split_value(CellOrder(6), true);
    const auto search_serially = [&] {
      return cube_alpha_beta<SplitSearch::kTopPlies + SplitSearch::kThreadPlies>({}, order, {});
    };
    return {seconds_of([&] { naive = split_value(order, false); }),
            seconds_of([&] { shared = split_value(order, true); }),
            seconds_of([&] { serial = tuned(search_serially); }),
            naive == serial && shared == serial};
  }

 private:
  template <class Body>
  static auto tuned(Body body) {
    return selected_isa() == Isa::kPortable ? body() : CompiledFor<Isa::kAvx2>::call(body);
  }

  template <class Trials>
  Comparison compare_in(LabSearch search, const LabOptions& options) {
    using Evaluator = typename Trials::Evaluator;
    Warnings none;
    const auto start = Notation<typename Trials::State>::parse_position(Trials::kStart, none);
    if (search == LabSearch::kMinimax) return compare_minimax<Trials>(start, options);
    const size_t millions = search == LabSearch::kSelective ? 1 : 2;
    const auto positions = random_positions(start, options.is_small ? 50 : millions * 1'000'000);
    std::vector<Score> scores;
    if (search == LabSearch::kSelective)
      return compare_each<SelectiveSearch<Evaluator, Trials::kPliesAhead>>(positions, 64, options,
                                                                           scores);
    if (search == LabSearch::kQuiescence)
      return compare_each<QuiescenceSearch<Evaluator, Trials::kPliesAhead>>(positions, 64, options,
                                                                            scores);
    return compare_each<FullSearch<Evaluator, 0>>(positions, 4096, options, scores);
  }

  template <Game G>
  static std::vector<G> random_positions(const G& start, size_t count) {
    constexpr int kLongestGame = 60;
    Random random(1);
    std::vector<G> positions;
    while (positions.size() < count) {
      G state = start;
      for (int ply = 0; ply < kLongestGame && positions.size() < count; ++ply) {
        int skipped = random.below(count_moves(state));
        G(state).for_each_move([&, from = state](Move move) {
          if (skipped-- == 0) state = after(from, move);
        });
        if (count_moves(state) == 0) break;
        positions.push_back(state);
      }
    }
    return positions;
  }

  template <Game G, class Leaf>
  static Score top_value(const G& state, int plies, Leaf& leaf) {
    if (plies == 0) return leaf(state);
    return best_child(state, [&](const G& child) { return -top_value(child, plies - 1, leaf); });
  }

  // Both devices are charged for the top of the tree.
  template <class Trials, Game G>
  Comparison compare_minimax(const G& start, const LabOptions& options) {
    const int top_plies = options.is_small ? 1 : Trials::kTopPlies;
    std::vector<G> frontier;
    std::vector<Score> scores;
    auto collect = [&](const G& state) {
      frontier.push_back(state);
      return Score::kDraw;
    };
    auto next_score = [&, place = size_t{0}](const G& /*state*/) mutable {
      return scores[place++];
    };
    double top_seconds = seconds_of([&] { top_value(start, top_plies, collect); });
    Comparison comparison =
        compare_each<FullSearch<typename Trials::Evaluator, Trials::kThreadPlies>>(frontier, 1,
                                                                                   options, scores);
    top_seconds += seconds_of([&] { root_value_ = top_value(start, top_plies, next_score); });
    comparison.gpu_seconds += top_seconds;
    comparison.one_thread_seconds += top_seconds;
    comparison.all_threads_seconds += top_seconds;
    return comparison;
  }

  // The positions start in pinned memory, as a program that made them for a GPU would have them.
  template <class Search, Game G>
  Comparison compare_each(const std::vector<G>& positions, size_t tasks_at_once,
                          const LabOptions& options, std::vector<Score>& scores) {
    Device& device = launcher_.device();
    const size_t count = positions.size();
    Comparison comparison{.tasks = count, .bytes_moved = count * (sizeof(G) + sizeof(Score))};
    const Allocation pinned = device.allocate_mapped(comparison.bytes_moved);
    const std::span sent(reinterpret_cast<G*>(pinned.get()), count);
    const std::span received(reinterpret_cast<Score*>(sent.data() + count), count);
    std::ranges::copy(positions, sent.begin());
    DeviceArray<G> inputs(device, sent);
    DeviceArray<Score> outputs(device, count);
    DeviceArray<uint32_t> taken(device, 1);
    const auto search = [&](size_t tasks) {
      const SearchEach<G, Search> step{inputs.data(), outputs.data(), static_cast<uint32_t>(tasks),
                                       taken.data()};
      taken.zero();
      launcher_.run(lesser(step.count, step.kMostThreads), step);
      device.wait_until_idle();
    };
    search(1);
    comparison.gpu_seconds = seconds_of([&] {
      inputs.assign(sent);
      comparison.kernel_seconds = seconds_of([&] { search(count); });
      outputs.read(received);
    });
    scores.assign(received.begin(), received.end());
    compare_with_cpu(comparison, tasks_at_once, options, [&](size_t first, size_t end) {
      return tuned([&] {
        size_t differences = 0;
        for (size_t i = first; i < end; ++i)
          differences += Search::value(positions[i]) != scores[i] ? 1 : 0;
        return differences;
      });
    });
    return comparison;
  }

  Score split_value(const CellOrder& order, bool shares_bounds) {
    const DeviceArray<CellOrder> cells(launcher_.device(), {&order, 1});
    SplitSearch search{{}, cells.data(), shares_bounds, {}};
    std::vector<DeviceArray<TopNode>> levels;
    uint32_t nodes = 1;
    for (int ply = 0; ply < SplitSearch::kTopPlies; nodes *= order.count - ply++) {
      levels.emplace_back(launcher_.device(), nodes).zero();
      search.levels[ply] = levels.back().data();
    }
    for (const Wave& wave :
         shares_bounds ? Wave::in_turn(order.count) : std::vector{Wave::of_all(order.count)}) {
      search.wave = wave;
      launcher_.run(wave.subtrees(), search);
    }
    return SplitSearch::best_of(levels.front().at(0));
  }

  Launcher launcher_;
  std::string name_ = launcher_.device().info().name;
  Score root_value_{};  // Kept, so that backing it up is not optimised away.
};

}  // namespace foxhound::gpu
