#include "tools/play/tournament/ratings.hpp"

#include <algorithm>
#include <bitset>
#include <cmath>
#include <numbers>
#include <valarray>

namespace foxhound {
namespace {

using Players = std::bitset<EventSettings::kMostPlayers>;
using Vector = std::valarray<double>;
using Matrix = std::vector<Vector>;

// Between two places in the rated group.
struct Meeting {
  size_t first;
  size_t second;
  Pentanomial pairs;
};

std::vector<Players> reach_of(size_t players, std::span<const Matchup> pairings,
                              std::span<const MatchScore> scores) {
  std::vector<Players> reach(players);
  for (size_t player = 0; player < players; ++player) reach[player].set(player);
  for (size_t number = 0; number < pairings.size(); ++number) {
    const auto [first, second] = pairings[number];
    const auto [losses, draws, wins] = scores[number].games;
    reach[first][second] = wins + draws > 0;
    reach[second][first] = losses + draws > 0;
  }
  for (size_t between = 0; between < players; ++between) {
    for (Players& reached : reach) {
      if (reached[between]) reached |= reach[between];
    }
  }
  return reach;
}

// Players who reach each other reach the same others. Of equal groups, the higher.
std::vector<size_t> largest_group(const std::vector<Players>& reach) {
  const auto rank = [&](const Players& own) {
    return std::pair(std::ranges::count(reach, own), own.count());
  };
  const Players best = std::ranges::max(reach, {}, rank);
  std::vector<size_t> group;
  for (size_t player = 0; player < reach.size(); ++player) {
    if (reach[player] == best) group.push_back(player);
  }
  return group;
}

// Gauss-Jordan elimination, which needs no pivoting as the matrix is positive definite.
Matrix inverse_of(Matrix matrix) {
  const size_t size = matrix.size();
  Matrix inverse(size, Vector(size));
  for (size_t row = 0; row < size; ++row) inverse[row][row] = 1;
  for (size_t pivot = 0; pivot < size; ++pivot) {
    const double scale = matrix[pivot][pivot];
    matrix[pivot] /= scale;
    inverse[pivot] /= scale;
    for (size_t row = 0; row < size; ++row) {
      const double share = row == pivot ? 0 : matrix[row][pivot];
      matrix[row] -= share * matrix[pivot];
      inverse[row] -= share * inverse[pivot];
    }
  }
  return inverse;
}

// Strengths are in natural log odds.
class Fit {
 public:
  Fit(size_t players, std::vector<Meeting> meetings)
      : meetings_(std::move(meetings)), strengths_(players) {
    constexpr int kMostSteps = 1000;
    constexpr double kCloseEnough = 1e-9;
    for (int step = 0; step < kMostSteps && newton_step() > kCloseEnough; ++step) continue;
  }

  double strength(size_t player) const { return strengths_[player]; }

  // The sandwich estimate, from how far the pairs' points fell from their expectations. It counts
  // one more pair with the variance of no draws, so that a few equal results claim no certainty.
  double variance(size_t player) const {
    double sum = 0;
    for (const Meeting& meeting : meetings_) {
      const double expected = chance(meeting);
      double squares = 2 * expected * (1 - expected);
      for (size_t half_points = 0; half_points < meeting.pairs.size(); ++half_points) {
        squares += static_cast<double>(meeting.pairs[half_points]) *
                   std::pow(0.5 * static_cast<double>(half_points) - 2 * expected, 2);
      }
      const auto pairs = static_cast<double>(count_pairs(meeting.pairs));
      const double influence = inverse_[player][meeting.first] - inverse_[player][meeting.second];
      sum += influence * influence * squares * pairs / (pairs + 1);
    }
    return sum;
  }

 private:
  double chance(const Meeting& meeting) const {
    return 1 / (1 + std::exp(strengths_[meeting.second] - strengths_[meeting.first]));
  }

  // Returns the size of a full step, and takes a limited one.
  double newton_step() {
    const size_t size = strengths_.size();
    Vector surplus(size);
    // The ones make it invertible, and keep the strengths' sum at zero.
    Matrix information(size, Vector(1.0, size));
    for (const Meeting& meeting : meetings_) {
      const auto& [first, second, pairs] = meeting;
      const double games = 2 * static_cast<double>(count_pairs(pairs));
      const double scored =
          static_cast<double>(pairs[1] + 2 * pairs[2] + 3 * pairs[3] + 4 * pairs[4]) / 2;
      const double expected = chance(meeting);
      const double weight = games * expected * (1 - expected);
      for (const auto& [own, other, sign] : {std::tuple(first, second, 1), {second, first, -1}}) {
        surplus[own] += sign * (scored - games * expected);
        information[own][own] += weight;
        information[own][other] -= weight;
      }
    }
    inverse_ = inverse_of(std::move(information));
    Vector step(size);
    for (size_t player = 0; player < size; ++player)
      step[player] = (inverse_[player] * surplus).sum();
    const double longest = std::abs(step).max();
    strengths_ += step / std::max(1.0, 2 * longest);
    return longest;
  }

  std::vector<Meeting> meetings_;
  Vector strengths_;
  Matrix inverse_;
};

}  // namespace

std::vector<Rating> fit_ratings(size_t players, std::span<const Matchup> pairings,
                                std::span<const MatchScore> scores) {
  constexpr double kEloPerLogOdds = 400 / std::numbers::ln10;
  const std::vector<Players> reach = reach_of(players, pairings, scores);
  std::vector<Rating> ratings(players, {{std::nan(""), std::nan("")}});
  for (size_t player = 0; player < players; ++player)
    ratings[player].reach = static_cast<int>(reach[player].count());
  const std::vector<size_t> group = largest_group(reach);
  if (group.size() < 2) return ratings;

  std::vector<Meeting> meetings;
  const auto place_of = [&](size_t player) -> size_t {
    return std::ranges::find(group, player) - group.begin();
  };
  for (size_t number = 0; number < pairings.size(); ++number) {
    const Meeting meeting{place_of(pairings[number].first), place_of(pairings[number].second),
                          scores[number].pairs};
    if (std::max(meeting.first, meeting.second) < group.size()) meetings.push_back(meeting);
  }
  const Fit fit(group.size(), std::move(meetings));
  for (size_t place = 0; place < group.size(); ++place) {
    ratings[group[place]].elo = {
        kEloPerLogOdds * fit.strength(place),
        kEloPerLogOdds * kDeviationsFor95Percent * std::sqrt(fit.variance(place))};
  }
  return ratings;
}

}  // namespace foxhound
