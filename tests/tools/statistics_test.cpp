#include <gtest/gtest.h>

#include <cmath>

#include "engine/core/random.hpp"
#include "tools/play/tournament/ratings.hpp"

namespace foxhound {
namespace {

TEST(MatchStatistics, EqualWhatFastchessPrinted) {
  struct Printed {
    Pentanomial pairs;
    double elo, elo_error, nelo, nelo_error, los_percent;
    Sprt sprt;
    double llr;
  };
  const auto logistic = [](double elo0, double elo1) {
    return Sprt{.elo0 = elo0, .elo1 = elo1, .model = Sprt::Model::kLogistic};
  };
  const Printed reports[] = {
      {{1, 3, 10, 4, 2}, 26.11, 74.90, 38.26, 107.67, 75.70, {0, 5}, 0.06},
      {{4, 10, 27, 10, 9}, 29.02, 48.24, 37.82, 62.16, 88.34, logistic(-3, 5), 0.38},
      {{130, 5200, 12012, 5455, 160}, 2.38, 1.61, 4.70, 3.18, 99.81, {0, 2}, 2.81},
      {{130, 5200, 12012, 5455, 160}, 2.38, 1.61, 4.70, 3.18, 99.81, logistic(0, 3), 3.92},
      {{410, 1800, 3300, 1651, 380}, -4.81, 3.67, -7.28, 5.54, 0.51, {-5, 0}, -2.98},
      {{0, 12, 140, 61, 1}, 41.60, 13.00, 106.36, 32.92, 100, {0, 10}, 2.86},
      {{1, 0, 3, 20, 200}, 584.16, 83.20, 1034.60, 32.17, 100, {0, 5}, 4.34},
      {{0, 61, 140, 12, 1}, -38.31, 13.16, -96.66, 32.92, 0, logistic(-10, 20), -17.09},
  };
  constexpr double kRounding = 0.005;
  for (const Printed& report : reports) {
    const Strength strength = estimate_strength(report.pairs);
    EXPECT_NEAR(strength.elo.value, report.elo, kRounding);
    EXPECT_NEAR(strength.elo.error, report.elo_error, kRounding);
    EXPECT_NEAR(strength.normalized_elo.value, report.nelo, kRounding);
    EXPECT_NEAR(strength.normalized_elo.error, report.nelo_error, kRounding);
    EXPECT_NEAR(100 * strength.likelihood_of_superiority, report.los_percent, kRounding);
    EXPECT_NEAR(report.sprt.log_likelihood_ratio(report.pairs), report.llr, kRounding);
  }
  EXPECT_NEAR(Sprt().upper_bound(), 2.94, kRounding);
}

MatchScore score_of(const Pentanomial& pairs) {
  return {pairs,
          {2 * pairs[0] + pairs[1], pairs[1] + 2 * pairs[2] + pairs[3], pairs[3] + 2 * pairs[4]}};
}

TEST(Ratings, OfTwoPlayersAreHalvesOfTheirMatch) {
  const Pentanomial pairs = {410, 1800, 3300, 2651, 980};
  const Estimate match = estimate_strength(pairs).elo;
  const std::vector<Rating> ratings = fit_ratings(2, {{{0, 1}}}, {{score_of(pairs)}});
  EXPECT_NEAR(ratings[0].elo.value, match.value / 2, 1e-6);
  EXPECT_NEAR(ratings[1].elo.value, -match.value / 2, 1e-6);
  EXPECT_NEAR(ratings[0].elo.error, match.error / 2, 0.01);
}

TEST(Ratings, AreNotGivenToAPlayerWhoOnlyWinsOrLoses) {
  const MatchScore sweep = score_of({0, 0, 0, 0, 3});
  const std::vector<Rating> ratings =
      fit_ratings(4, {{{0, 1}, {1, 2}, {2, 3}}}, {{sweep, score_of({0, 0, 0, 3, 0}), sweep}});
  EXPECT_TRUE(std::isnan(ratings[0].elo.value));
  EXPECT_NEAR(ratings[1].elo.value, 200 * std::log10(3.0), 1e-6);
  EXPECT_GT(ratings[1].elo.error, 0);
  EXPECT_TRUE(std::isnan(ratings[3].elo.value));
  EXPECT_GT(ratings[0].reach, ratings[1].reach);
  EXPECT_GT(ratings[2].reach, ratings[3].reach);
}

TEST(Ratings, HaveIntervalsThatHoldTheTruthNineteenTimesInTwenty) {
  constexpr double kTrueElos[] = {150, 40, -60, -130};
  constexpr int kEvents = 1000;
  EventSettings event;
  event.play.players.resize(std::size(kTrueElos));
  const std::vector<Matchup> pairings = event.pairings();
  Random random(1);
  int held = 0;
  for (int trial = 0; trial < kEvents; ++trial) {
    std::vector<MatchScore> scores;
    for (const auto [first, second] : pairings) {
      const double chance = 1 / (1 + std::pow(10, (kTrueElos[second] - kTrueElos[first]) / 400));
      Pentanomial pairs = {};
      for (int pair = 0; pair < 50; ++pair) {
        int half_points = 0;
        for (int half = 0; half < 4; ++half)
          half_points += random.below(10'000) < 10'000 * chance ? 1 : 0;
        ++pairs[half_points];
      }
      scores.push_back(score_of(pairs));
    }
    const std::vector<Rating> ratings = fit_ratings(std::size(kTrueElos), pairings, scores);
    for (size_t player = 0; player < ratings.size(); ++player)
      held += std::abs(ratings[player].elo.value - kTrueElos[player]) < ratings[player].elo.error
                  ? 1
                  : 0;
  }
  EXPECT_NEAR(held / (4.0 * kEvents), 0.95, 0.015);
}

}  // namespace
}  // namespace foxhound
