#include "tools/play/match/statistics.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

namespace foxhound {
namespace {

using PerOutcome = std::array<double, 5>;

constexpr PerOutcome kPairScores = {0, 0.25, 0.5, 0.75, 1};
// Normalized Elo for each standard deviation of a pair's score by which the mean exceeds a half.
constexpr double kNormalizedEloScale = 800 / std::numbers::ln10 / std::numbers::sqrt2;

template <class Function>
PerOutcome tabulate(Function function) {
  PerOutcome values{};
  for (size_t i = 0; i < values.size(); ++i) values[i] = function(i);
  return values;
}

double total(const PerOutcome& values) {
  return std::accumulate(values.begin(), values.end(), 0.0);
}

struct Moments {
  double mean;
  double deviation;
};

// The weights need not sum to one.
Moments moments_of(const PerOutcome& weights) {
  const auto average = [&](auto value) {
    return total(tabulate([&](size_t i) { return weights[i] * value(kPairScores[i]); })) /
           total(weights);
  };
  const double mean = average([](double score) { return score; });
  return {mean, std::sqrt(average([&](double score) { return (score - mean) * (score - mean); }))};
}

double elo_of(double score) { return 400 * std::log10(score / (1 - score)); }
double score_at(double elo) { return 1 / (1 + std::pow(10, -elo / 400)); }

// The distribution most likely to give `counts` among those under which `offsets` averages zero.
// It is counts / (1 + m * offsets), for the Lagrange multiplier m that bisection finds.
PerOutcome likeliest_with_zero_mean(const PerOutcome& counts, const PerOutcome& offsets) {
  constexpr int kHalvings = 60;
  const double pairs = total(counts);
  double low = -1 / std::ranges::max(offsets);
  double high = -1 / std::ranges::min(offsets);
  PerOutcome chances{};
  for (int halving = 0; halving < kHalvings; ++halving) {
    const double middle = (low + high) / 2;
    chances = tabulate([&](size_t i) { return counts[i] / pairs / (1 + middle * offsets[i]); });
    const double mean = total(tabulate([&](size_t i) { return chances[i] * offsets[i]; }));
    (mean > 0 ? low : high) = middle;
  }
  return chances;
}

PerOutcome likeliest_at_logistic_elo(const PerOutcome& counts, double elo) {
  return likeliest_with_zero_mean(
      counts, tabulate([&](size_t i) { return kPairScores[i] - score_at(elo); }));
}

// The condition mean - ½ = t * deviation is not linear in the distribution, so each round meets
// its tangent at the last round's answer.
PerOutcome likeliest_at_normalized_elo(const PerOutcome& counts, double elo) {
  constexpr int kRounds = 10;
  const double t = elo / kNormalizedEloScale;
  PerOutcome chances = {1, 1, 1, 1, 1};
  for (int round = 0; round < kRounds; ++round) {
    const Moments last = moments_of(chances);
    const PerOutcome offsets = tabulate([&](size_t i) {
      const double spread = std::pow(kPairScores[i] - last.mean, 2) / last.deviation;
      return kPairScores[i] - 0.5 - t * (last.deviation + spread) / 2;
    });
    chances = likeliest_with_zero_mean(counts, offsets);
  }
  return chances;
}

}  // namespace

uint64_t count_pairs(const Pentanomial& pairs) {
  return std::accumulate(pairs.begin(), pairs.end(), uint64_t{0});
}

Strength estimate_strength(const Pentanomial& pairs) {
  const PerOutcome counts = tabulate([&](size_t i) { return static_cast<double>(pairs[i]); });
  const auto [mean, deviation] = moments_of(counts);
  const double standard_error = deviation / std::sqrt(total(counts));
  const double error = kDeviationsFor95Percent * standard_error;
  const double scale = kNormalizedEloScale / deviation;
  return {{mean, error},
          {elo_of(mean), (elo_of(mean + error) - elo_of(mean - error)) / 2},
          {(mean - 0.5) * scale, error * scale},
          std::erfc((0.5 - mean) / standard_error / std::numbers::sqrt2) / 2};
}

double Sprt::lower_bound() const { return std::log(beta / (1 - alpha)); }
double Sprt::upper_bound() const { return std::log((1 - beta) / alpha); }

double Sprt::log_likelihood_ratio(const Pentanomial& pairs) const {
  // As fastchess and Fishtest count an outcome that has not occurred.
  constexpr double kUnseenCount = 0.001;
  const PerOutcome counts =
      tabulate([&](size_t i) { return std::max(static_cast<double>(pairs[i]), kUnseenCount); });
  const auto likeliest =
      model == Model::kNormalized ? likeliest_at_normalized_elo : likeliest_at_logistic_elo;
  const PerOutcome under_h0 = likeliest(counts, elo0);
  const PerOutcome under_h1 = likeliest(counts, elo1);
  return total(tabulate([&](size_t i) { return counts[i] * std::log(under_h1[i] / under_h0[i]); }));
}

Sprt::Verdict Sprt::verdict(const Pentanomial& pairs) const {
  const double ratio = log_likelihood_ratio(pairs);
  if (ratio >= upper_bound()) return Verdict::kH1;
  return ratio <= lower_bound() ? Verdict::kH0 : Verdict::kUndecided;
}

}  // namespace foxhound
