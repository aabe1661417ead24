#include "tools/play/policy/learner.hpp"

#include <algorithm>
#include <cmath>

#include "engine/core/isa.hpp"
#include "engine/core/random.hpp"

namespace foxhound {
namespace {

using chess::Policy;
using Units = std::array<float, Policy::kUnits>;

constexpr float kMostMoveWeight = float{Policy::kMostMoveWeight} / Policy::kMoveWeightOne;

// In separate sums, as the compiler may not reorder one.
float dot(const Units& units, const Units& one, const Units& other) {
  constexpr int kSums = 8;
  std::array<float, kSums> sums{};
  for (int first = 0; first < Policy::kUnits; first += kSums) {
    for (int i = 0; i < kSums; ++i)
      sums[i] += units[first + i] * (one[first + i] + other[first + i]);
  }
  return ((sums[0] + sums[4]) + (sums[2] + sums[6])) + ((sums[1] + sums[5]) + (sums[3] + sums[7]));
}

void add(Units& target, const Units& source, float times) {
  FH_INDEPENDENT_STEPS
  for (int i = 0; i < Policy::kUnits; ++i) target[i] += source[i] * times;
}

template <class Number, class Rows>
void quantise(const Rows& rows, int one, Number (&target)[Policy::kRows][Policy::kUnits]) {
  for (int row = 0; row < Policy::kRows; ++row) {
    for (int i = 0; i < Policy::kUnits; ++i)
      target[row][i] = static_cast<Number>(std::lround(rows[row][i] * static_cast<float>(one)));
  }
}

template <class Number, class Rows>
void dequantise(const Number (&source)[Policy::kRows][Policy::kUnits], int one, Rows& rows) {
  for (int row = 0; row < Policy::kRows; ++row) {
    std::ranges::transform(source[row], rows[row].begin(), [&](Number weight) {
      return static_cast<float>(weight) / static_cast<float>(one);
    });
  }
}

}  // namespace

// A game's examples are much alike, so higher rates learn the last games by heart.
PolicyLearner::PolicyLearner(const Policy* start, uint64_t seed)
    : rate_(start != nullptr ? 0.004F : 0.01F) {
  if (start != nullptr) {
    dequantise(start->men, Policy::kActivationOne, men_);
    dequantise(start->leaving, Policy::kMoveWeightOne, leaving_);
    dequantise(start->entering, Policy::kMoveWeightOne, entering_);
    return;
  }
  Random random(seed);
  const auto within = [&](float limit) {
    return limit * (static_cast<float>(random.below(2001)) / 1000 - 1);
  };
  for (Row& row : men_) std::ranges::generate(row, [&] { return within(0.1F); });
  for (Row& row : entering_) std::ranges::generate(row, [&] { return within(0.05F); });
}

PolicyScore PolicyLearner::learn(std::span<const PolicyExample> examples, float pace) {
  PolicyScore score;
  with_isa(selected_isa(), [&](auto isa) {
    CompiledFor<isa.value>::call([&] {
      for (const PolicyExample& example : examples) learn_from(example, rate_ * pace, score);
    });
  });
  for (Rows* rows : {&leaving_, &entering_}) {
    for (Row& row : *rows) {
      for (float& weight : row) weight = std::clamp(weight, -kMostMoveWeight, kMostMoveWeight);
    }
  }
  return score;
}

inline void PolicyLearner::learn_from(const PolicyExample& example, float rate,
                                      PolicyScore& score) {
  // The search takes a logit as it is, so this holds it near the logarithm of the move's chance,
  // plus a constant that makes a usual move's zero.
  constexpr float kLogOfTotal = 4;
  constexpr float kPullOnTotal = 0.1F;
  // Of the learning rate, as all of a position's men move a unit together.
  constexpr float kShareForMen = 0.1F;
  struct Choice {
    Row* leaving;
    Row* entering;
    float odds;
  };

  const chess::Position& position = example.position;
  const Policy::View view(position.side(), position.king(position.side()));
  const auto for_each_man = [&](auto use) {
    for (Bitboard men = position.occupied(); men != 0;) {
      const Square square = take_first_square(men);
      use(men_[view.man(placement(position.piece_on(square), square))]);
    }
  };
  Row units{};
  for_each_man([&](const Row& row) { add(units, row, 1); });
  for (float& unit : units) unit = clamped(unit, -1.0F, 1.0F);

  std::array<Move, kMaxSearchedMoves> moves;
  std::array<Choice, kMaxSearchedMoves> choices;
  int count = 0;
  position.for_each_move<MoveSet::kQuiet>([&](Move move) { moves[count++] = move; });
  const Bitboard threats = position.threats();
  float total = 0;
  float highest = 0;
  float best = 0;
  for (int i = 0; i < count; ++i) {
    const MoveFacts facts = position.facts(moves[i]);
    const Pressure pressure = chess::Position::pressure(moves[i], facts, threats);
    Row& leaving = leaving_[view.leaving(moves[i], facts, pressure)];
    Row& entering = entering_[view.entering(facts, pressure)];
    const float odds = std::exp(dot(units, leaving, entering));
    choices[i] = {&leaving, &entering, odds};
    total += odds;
    highest = greater(highest, odds);
    if (moves[i] == example.move) best = odds;
  }
  ++score.examples;
  score.ranked_first += best == highest ? 1 : 0;
  score.nats_gained += std::log(best / total * static_cast<float>(count));

  const float share = (1 + kPullOnTotal * (std::log(total) - kLogOfTotal)) / total;
  Row slopes{};
  for (int i = 0; i < count; ++i) {
    const Choice& choice = choices[i];
    const float step = rate * ((moves[i] == example.move ? 1.0F : 0.0F) - choice.odds * share);
    add(slopes, *choice.leaving, step);
    add(slopes, *choice.entering, step);
    add(*choice.leaving, units, step);
    add(*choice.entering, units, step);
  }
  for (int i = 0; i < Policy::kUnits; ++i) slopes[i] = std::abs(units[i]) < 1 ? slopes[i] : 0;
  for_each_man([&](Row& row) { add(row, slopes, kShareForMen); });
}

std::unique_ptr<Policy> PolicyLearner::quantised() const {
  auto policy = std::make_unique<Policy>();
  quantise(men_, Policy::kActivationOne, policy->men);
  quantise(leaving_, Policy::kMoveWeightOne, policy->leaving);
  quantise(entering_, Policy::kMoveWeightOne, policy->entering);
  return policy;
}

}  // namespace foxhound
