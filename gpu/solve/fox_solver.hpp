// Retrograde analysis of Fox and Hounds, with a thread for each set of hounds.
#pragma once

#include <map>

#include "engine/solve/fox_table.hpp"
#include "gpu/runtime/device_array.hpp"
#include "gpu/solve/gpu_solver.hpp"

namespace foxhound::gpu {

// A hound's move lowers the sum of their ranks by one, so the sets of one sum are independent.
struct FoxLayer {
  int8_t* entries;
  int hounds;
  int rank_sum;

  FH_HD void operator()(uint32_t set) const {
    const Bitboard pack = fox_and_hounds::hounds_numbered(set, hounds);
    int sum = 0;
    for (Bitboard left = pack; left != 0;) sum += rank_of(take_first_square(left));
    if (sum == rank_sum) fox_and_hounds::solve_hound_set(entries, pack);
  }
};

template <class Launcher>
class FoxSolver final : public GpuSolver {
 public:
  explicit FoxSolver(const GpuSolverOptions& options) : launcher_(options.device_id) {}

  const std::string& device_name() const override { return name_; }
  uint64_t nodes() const override { return nodes_; }

  std::vector<Solution> solve(std::span<const PackedState> positions) override {
    std::vector<Solution> solutions;
    for (const PackedState& state : positions) {
      const auto position = state.as<fox_and_hounds::Position>();
      solutions.push_back(table_for(count_bits(position.hounds())).solution(position));
    }
    nodes_ += positions.size();
    return solutions;
  }

 private:
  const fox_and_hounds::RetrogradeTable& table_for(int hounds) {
    constexpr int kHighestRank = 7;
    if (const auto known = tables_.find(hounds); known != tables_.end()) return known->second;
    DeviceArray<int8_t> entries(launcher_.device(), fox_and_hounds::entry_count(hounds));
    entries.zero();
    for (int sum = 0; sum <= kHighestRank * hounds; ++sum)
      launcher_.run(fox_and_hounds::hound_set_count(hounds), FoxLayer{entries.data(), hounds, sum});
    return tables_.emplace(hounds, entries.to_vector()).first->second;
  }

  Launcher launcher_;
  std::string name_ = launcher_.device().info().name;
  std::map<int, fox_and_hounds::RetrogradeTable> tables_;
  uint64_t nodes_ = 0;
};

}  // namespace foxhound::gpu
