// Elo and sequential tests from game pairs. docs/match.md gives the definitions.
#pragma once

#include <array>
#include <cstdint>

namespace foxhound {

// How many pairs gave the first player 0, ½, 1, 1½ and 2 points.
using Pentanomial = std::array<uint64_t, 5>;

uint64_t count_pairs(const Pentanomial& pairs);

inline constexpr double kDeviationsFor95Percent = 1.959963984540054;

// Half the width of the 95% interval is `error`. Too few or too one-sided results leave either
// infinite or not a number.
struct Estimate {
  double value;
  double error;
};

struct Strength {
  Estimate score;  // From 0 to 1.
  Estimate elo;
  Estimate normalized_elo;
  double likelihood_of_superiority;
};

Strength estimate_strength(const Pentanomial& pairs);

// Tests H0, that the first player leads by elo0, against H1, that it leads by elo1.
struct Sprt {
  static constexpr double kLargestElo = 100;

  enum class Model { kNormalized, kLogistic };
  enum class Verdict { kUndecided, kH0, kH1 };

  double elo0 = 0;
  double elo1 = 5;
  double alpha = 0.05;
  double beta = 0.05;
  Model model = Model::kNormalized;

  double lower_bound() const;
  double upper_bound() const;
  double log_likelihood_ratio(const Pentanomial& pairs) const;
  Verdict verdict(const Pentanomial& pairs) const;
};

}  // namespace foxhound
