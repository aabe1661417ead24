// The host's end of the solver lanes.
#pragma once

#include <algorithm>
#include <numeric>

#include "gpu/runtime/device_array.hpp"
#include "gpu/solve/gpu_solver.hpp"
#include "gpu/solve/solver_lane.hpp"

namespace foxhound::gpu {

template <class Tactics, class Launcher>
class LaneSolver final : public GpuSolver {
 public:
  explicit LaneSolver(const GpuSolverOptions& options)
      : launcher_(options.device_id), steps_per_slice_(options.steps_per_slice) {
    // With fewer slots, an entry would not stand for all of a Connect Four key.
    constexpr size_t kSmallestPart = 1 << 4;
    constexpr size_t kLargestPart = 1 << 25;
    Device& device = launcher_.device();
    lanes_.resize(options.lanes_per_multiprocessor * device.info().multiprocessors);
    stacks_.resize(lanes_.size() * Tactics::kMostPlies);
    crowds_.resize(SolverTable::kCrowdCounters);
    const size_t slots = lesser(options.table_bytes, device.free_memory() / 2) / sizeof(uint64_t);
    entries_.resize(SolverTable::kParts *
                    clamped(slots / SolverTable::kParts, kSmallestPart, kLargestPart));
    entries_.zero();
  }

  const std::string& device_name() const override { return name_; }
  uint64_t nodes() const override { return nodes_; }

  std::vector<Solution> solve(std::span<const PackedState> positions) override {
    std::vector<Seen> roots;
    for (const PackedState& state : positions) roots.push_back(Tactics::root(state.as<Position>()));
    const std::vector<int> values = values_of(roots);
    std::vector<Solution> solutions;
    std::vector<MoveHunt> hunts;
    for (size_t i = 0; i < positions.size(); ++i) {
      const auto position = positions[i].as<Position>();
      solutions.push_back(Tactics::solution(position, values[i]));
      std::vector<Move> moves = Tactics::candidates(position);
      std::ranges::reverse(moves);
      if (!moves.empty()) hunts.push_back({i, position, values[i], std::move(moves)});
    }
    while (!hunts.empty()) try_next_moves(hunts, solutions);
    return solutions;
  }

 private:
  using Position = typename Tactics::Position;
  using Seen = typename Tactics::Seen;

  // The search for a move that keeps a position's value.
  struct MoveHunt {
    size_t place;
    Position position;
    int value;
    std::vector<Move> untried;  // The next is the last.
  };

  // No child is worth less than minus the value, so one test tells whether it is worth that.
  static Seen next_child(const MoveHunt& hunt) {
    Seen child = Tactics::root(after(hunt.position, hunt.untried.back()));
    const int best = child.keeps_turn ? hunt.value : -hunt.value;
    const int worse = best + (child.keeps_turn ? -Tactics::kValueStep : Tactics::kValueStep);
    const int other = hunt.untried.size() == 1 ? best : worse;
    const int lowest = lesser(best, other);
    const int highest = greater(best, other);
    child.range = {clamped(child.range.lowest, lowest, highest),
                   clamped(child.range.highest, lowest, highest)};
    return child;
  }

  void try_next_moves(std::vector<MoveHunt>& hunts, std::vector<Solution>& solutions) {
    std::vector<Seen> children(hunts.size());
    std::ranges::transform(hunts, children.begin(), next_child);
    const std::vector<int> values = values_of(children);
    for (size_t i = 0; i < hunts.size(); ++i) {
      if (-values[i] == hunts[i].value) solutions[hunts[i].place].best = hunts[i].untried.back();
      hunts[i].untried.pop_back();
    }
    std::erase_if(hunts,
                  [&](const MoveHunt& hunt) { return solutions[hunt.place].best != Move::kNone; });
  }

  // Each is held within its root's range, and is for the side whose turn it really is.
  std::vector<int> values_of(const std::vector<Seen>& roots) {
    std::vector<uint32_t> ranges(roots.size());
    std::ranges::transform(roots, ranges.begin(),
                           [](auto& root) { return packed_range(root.range); });
    std::vector<uint32_t> open(roots.size());
    std::iota(open.begin(), open.end(), 0);
    const auto keep_unsolved = [&] {
      std::erase_if(open, [&](uint32_t root) {
        return range_in(ranges[root]).lowest == range_in(ranges[root]).highest;
      });
      return !open.empty();
    };
    if (keep_unsolved()) {
      roots_.assign(roots);
      ranges_.assign(ranges);
      lanes_.zero();
      crowds_.zero();
      do {
        run_slice(open);
        ranges_.read(ranges);
      } while (keep_unsolved());
    }
    std::vector<int> values(roots.size());
    for (size_t i = 0; i < roots.size(); ++i)
      values[i] = range_in(ranges[i]).lowest * (roots[i].keeps_turn ? -1 : 1);
    return values;
  }

  // Leaves first in `open` the roots that have waited longest for a lane.
  void run_slice(std::vector<uint32_t>& open) {
    const auto open_count = static_cast<uint32_t>(open.size());
    const auto lane_count = static_cast<uint32_t>(lanes_.size());
    SolverCounters counters{0, open_count, 0};
    counters_.assign({&counters, 1});
    open_.assign(open);
    const SolverTable table{entries_.data(),
                            static_cast<uint32_t>(entries_.size() / SolverTable::kParts),
                            crowds_.data()};
    launcher_.run(lane_count,
                  SolverSlice<Tactics>{table, roots_.data(), ranges_.data(), open_.data(),
                                       open_count, counters_.data(), lanes_.data(), stacks_.data(),
                                       lane_count, steps_per_slice_});
    counters = counters_.at(0);
    nodes_ += counters.nodes;
    std::rotate(open.begin(), open.begin() + counters.roots_taken % open_count, open.end());
  }

  Launcher launcher_;
  std::string name_ = launcher_.device().info().name;
  int steps_per_slice_;
  uint64_t nodes_ = 0;
  DeviceArray<uint64_t> entries_{launcher_.device()};
  DeviceArray<int32_t> crowds_{launcher_.device()};
  DeviceArray<SolverLaneState<Tactics>> lanes_{launcher_.device()};
  DeviceArray<SolverFrame<Tactics>> stacks_{launcher_.device()};
  DeviceArray<Seen> roots_{launcher_.device()};
  DeviceArray<uint32_t> ranges_{launcher_.device()};
  DeviceArray<uint32_t> open_{launcher_.device()};
  DeviceArray<SolverCounters> counters_{launcher_.device()};
};

}  // namespace foxhound::gpu
