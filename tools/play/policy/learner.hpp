// The policy in floating point, as stochastic gradient descent changes it.
#pragma once

#include <array>
#include <memory>
#include <span>

#include "eval/chess/policy.hpp"
#include "tools/play/policy/examples.hpp"

namespace foxhound {

// How well examples were foreseen, each before it was learnt from.
struct PolicyScore {
  uint64_t examples = 0;
  uint64_t ranked_first = 0;
  double nats_gained = 0;  // Over taking all quiet moves as equally likely.
};

class PolicyLearner {
 public:
  // Goes on from `start`, or if that is null from random weights.
  PolicyLearner(const chess::Policy* start, uint64_t seed);

  // `pace` scales the learning rate, from 1 at first to nearly 0 at last.
  PolicyScore learn(std::span<const PolicyExample> examples, float pace);
  std::unique_ptr<chess::Policy> quantised() const;

 private:
  struct alignas(64) Row : std::array<float, chess::Policy::kUnits> {};
  using Rows = std::vector<Row>;

  void learn_from(const PolicyExample& example, float rate, PolicyScore& score);

  float rate_;
  Rows men_ = Rows(chess::Policy::kRows);
  Rows leaving_ = Rows(chess::Policy::kRows);
  Rows entering_ = Rows(chess::Policy::kRows);
};

}  // namespace foxhound
