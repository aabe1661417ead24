#include "engine/parity/solve.hpp"

#include "engine/parity/progress_measures.hpp"
#include "engine/parity/strategy_iteration.hpp"
#include "engine/parity/zielonka.hpp"

namespace foxhound::parity {
namespace {

struct SerialLauncher {
  SerialLauncher& device() { return *this; }

  template <class Step>
  void run(uint32_t threads, const Step& step) {
    for (uint32_t thread = 0; thread < threads; ++thread) step(thread);
  }
};

template <class T>
class HostArray {
 public:
  explicit HostArray(SerialLauncher& /*device*/, size_t count = 0) : values_(count) {}
  HostArray(SerialLauncher& /*device*/, std::vector<T> values) : values_(std::move(values)) {}

  T* data() const { return values_.data(); }
  size_t size() const { return values_.size(); }
  T at(size_t place) const { return values_[place]; }
  void zero() { std::ranges::fill(values_, T{}); }
  void assign(std::vector<T> values) { values_ = std::move(values); }
  void read(std::vector<T>& values) const { values = values_; }

 private:
  mutable std::vector<T> values_;  // Steps write through data(), as on a GPU.
};

}  // namespace

Solution solve(const Game& game, Algorithm algorithm) {
  if (algorithm == Algorithm::kZielonka) return solve_by_zielonka(game);
  SerialLauncher launcher;
  SweepGame<SerialLauncher, HostArray> swept(launcher, game);
  if (algorithm == Algorithm::kStrategyIteration) {
    iterate_strategies(swept);
  } else {
    lift_progress_measures(swept);
  }
  return swept.solution();
}

}  // namespace foxhound::parity
