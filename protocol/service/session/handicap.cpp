#include "protocol/service/session/handicap.hpp"

#include <algorithm>
#include <cmath>
#include <random>

namespace foxhound {
namespace {

struct Rung {
  double elo;
  double nodes;
  double error;  // A move this much worse than another is 1/e times as likely to be played.
};

// tools/bench/elo_scale.py measures these, and prints better ones.
constexpr Rung kRungs[] = {
    {800, 105, 192},    {1100, 180, 111},   {1400, 390, 66},    {1750, 740, 39},
    {2100, 7650, 12.4}, {2450, 26000, 5.5}, {2800, 47000, 4.0},
};

Rung rung_at(double elo) {
  const Rung* upper =
      std::ranges::lower_bound(kRungs + 1, std::end(kRungs) - 1, elo, {}, &Rung::elo);
  const Rung* lower = upper - 1;
  const double share = (elo - lower->elo) / (upper->elo - lower->elo);
  const auto between = [share](double from, double to) {
    return from * std::pow(to / from, share);
  };
  return {elo, between(lower->nodes, upper->nodes), between(lower->error, upper->error)};
}

SearchLimits capped(SearchLimits limits, int64_t nodes) {
  limits.nodes = std::min(limits.nodes.value_or(nodes), nodes);
  return limits;
}

// Random errors never finish off a helpless opponent: they end in stalemate or fifty moves.
bool needs_technique(GameRecord game, const SearchLine& best) {
  constexpr Score kClearLead{130};
  constexpr size_t kFewReplies = 8;
  constexpr int kAimlessPlies = 20;
  if (best.score < kClearLead) return false;
  game.play(best.moves[0]);
  return game.rules().legal_moves(game.state()).size() <= kFewReplies ||
         game.rules().reversible_plies(game.state()) >= kAimlessPlies;
}

}  // namespace

Handicap::Handicap() : Handicap(std::random_device{}()) {}

SearchReport Handicap::play(const GameRecord& game, const SearchLimits& limits,
                            const Search& search) {
  constexpr int64_t kTechniqueNodes = 100'000;
  const Rung rung = rung_at(elo());
  SearchLimits glance = capped(limits, std::llround(rung.nodes));
  glance.lines = std::max(limits.lines, 3 + static_cast<int>(rung.error / 20));
  SearchReport report = search(glance);
  if (report.lines[0].moves.empty()) return report;
  if (needs_technique(game, report.lines[0])) return search(capped(limits, kTechniqueNodes));
  if (!is_decisive(report.lines[0].score)) misjudge(report.lines, rung.error);
  report.lines.resize(std::min<size_t>(report.lines.size(), std::max(limits.lines, 1)));
  return report;
}

void Handicap::misjudge(std::vector<SearchLine>& lines, double error) {
  constexpr int kSteps = 1 << 20;
  auto chosen = lines.begin();
  double total = 0;
  for (auto line = lines.begin(); line != lines.end(); ++line) {
    const double weight = std::exp((line->score - lines[0].score) / error);
    total += weight;
    if (total * random_.below(kSteps) < weight * kSteps) chosen = line;
  }
  std::rotate(lines.begin(), chosen, chosen + 1);
}

}  // namespace foxhound
