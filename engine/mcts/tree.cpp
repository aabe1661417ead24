#include "engine/mcts/tree.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace foxhound::go {
namespace {

constexpr uint32_t kWinUnits = 60;
constexpr uint32_t kGamesToExpand = 6;
constexpr uint32_t kBeingExpanded = ~0U;
constexpr double kPointsPerLogit = 200;
static_assert(playouts_for_depth(kDeepestTree) * kWinUnits < uint64_t{1} << 32);

uint32_t count_of(uint32_t& counter) {
  return std::atomic_ref(counter).load(std::memory_order_relaxed);
}

void add_loosely(uint32_t& counter, uint32_t more) {
  std::atomic_ref(counter).store(count_of(counter) + more, std::memory_order_relaxed);
}

// A wide win is worth a little more than a narrow one, which keeps endgames tidy.
uint32_t reward_for(int lead_halves) {
  constexpr int kWideHalves = 20;
  if (lead_halves == 0) return kWinUnits / 2;
  const uint32_t narrowness = magnitude(lead_halves) < kWideHalves ? 1 : 0;
  return lead_halves > 0 ? kWinUnits - narrowness : narrowness;
}

Score score_of_chance(double chance) {
  return Score(static_cast<int>(std::lround(kPointsPerLogit * std::log(chance / (1 - chance)))));
}

}  // namespace

double win_chance(Score score) { return 1 / (1 + std::exp(-points(score) / kPointsPerLogit)); }

Tree::Tree(const Position& root, std::span<const Move> root_moves, const DrawingKeys& repeats,
           size_t bytes)
    : root_(root),
      capacity_(clamped<size_t>(bytes / sizeof(Node), 2 * kMaxMoves, kBeingExpanded / 2)),
      nodes_(std::make_unique_for_overwrite<Node[]>(capacity_)) {
  std::vector<Prior> priors = priors_of(root, true);
  std::erase_if(priors, [&](const Prior& prior) {
    return !root_moves.empty() && std::ranges::count(root_moves, move_to(prior.point)) == 0;
  });
  const auto repeats_a_board = [&](const Prior& prior) {
    return prior.point != kPassPoint && repeats.count > 0 &&
           repeats.contains(short_key(after(root, move_to(prior.point)).board_key()));
  };
  if (!std::ranges::all_of(priors, repeats_a_board)) std::erase_if(priors, repeats_a_board);
  nodes_[0] = {};
  expand(nodes_[0], priors);
}

std::span<Tree::Node> Tree::children_of(Node& node) const {
  const uint32_t first = std::atomic_ref(node.first_child).load(std::memory_order_acquire);
  if (first == 0 || first == kBeingExpanded) return {};
  return {&nodes_[first], node.child_count};
}

void Tree::expand(Node& node, std::span<const Prior> priors) {
  const size_t first = used_.fetch_add(priors.size());
  if (first + priors.size() > capacity_) return;
  for (size_t i = 0; i < priors.size(); ++i) {
    Node& child = nodes_[first + i] = {};
    child.point = static_cast<int16_t>(priors[i].point);
    child.prior_games = static_cast<uint16_t>(priors[i].games);
    child.prior_wins = static_cast<uint16_t>(priors[i].wins * kWinUnits);
  }
  node.child_count = static_cast<uint16_t>(priors.size());
  std::atomic_ref(node.first_child).store(static_cast<uint32_t>(first), std::memory_order_release);
}

Tree::Node& Tree::most_promising_child(Node& node) const {
  // RAVE is trusted as much as a move's own games when both number about this many.
  constexpr float kRaveEquivalent = 2500;
  constexpr float kExploration = 0.004F;
  const float curiosity = kExploration * static_cast<float>(std::bit_width(count_of(node.games)));
  Node* best = nullptr;
  float best_value = -1;
  for (Node& child : children_of(node)) {
    const auto games = static_cast<float>(count_of(child.games) + child.prior_games);
    const auto wins = static_cast<float>(count_of(child.wins)) + child.prior_wins;
    const auto rave_games = static_cast<float>(count_of(child.rave_games));
    const auto rave_wins = static_cast<float>(count_of(child.rave_wins));
    const float discount = 1 / (1 + rave_games / kRaveEquivalent);
    const float value =
        (wins + discount * rave_wins) / (games + discount * rave_games) / kWinUnits +
        curiosity / std::sqrt(games);
    if (value <= best_value) continue;
    best = &child;
    best_value = value;
  }
  return *best;
}

PlayoutStart Tree::descend(Descent& descent) {
  // Kos can make a line of any length.
  constexpr size_t kLongestDescent = 250;
  Position position = root_;
  descent.nodes.clear();
  for (Node* node = &nodes_[0];; position.play(move_to(node->point))) {
    descent.nodes.push_back(static_cast<uint32_t>(node - nodes_.get()));
    const uint32_t games = std::atomic_ref(node->games).fetch_add(1, std::memory_order_relaxed);
    if (position.passes() == 2 || descent.nodes.size() == kLongestDescent) break;
    if (uint32_t leaf = 0;
        games >= kGamesToExpand && count_of(node->first_child) == 0 && used_ < capacity_ &&
        std::atomic_ref(node->first_child).compare_exchange_strong(leaf, kBeingExpanded))
      expand(*node, priors_of(position, false));
    if (children_of(*node).empty()) break;
    node = &most_promising_child(*node);
  }
  const int plies = static_cast<int>(descent.nodes.size()) - 1;
  if (plies > longest_line_) longest_line_ = plies;
  descent.komi_halves = position.komi_halves_for(position.side());
  // A playout would go on after a pass, where an opponent who is ahead would pass too.
  const int lead = position.passes() > 0 ? position.lead_halves() : 0;
  descent.final_halves.reset();
  if (position.passes() == 2 || lead > 0) descent.final_halves = lead;
  return PlayoutStart::of(position, root_.key() + begun_++);
}

void Tree::learn(const Descent& descent, const PlayoutEnd& end) {
  Rows played[2] = {};
  if (!descent.final_halves) std::ranges::copy(end.played_first, played);
  // For the side to move at the node in hand, which `mover` indexes too.
  uint32_t reward = reward_for(descent.final_halves.value_or(2 * end.lead + descent.komi_halves));
  size_t mover = 0;
  for (size_t ply = descent.nodes.size(); ply-- > 0;) {
    Node& node = nodes_[descent.nodes[ply]];
    for (Node& child : children_of(node)) {
      if (child.point == kPassPoint || !played[mover].has(child.point)) continue;
      add_loosely(child.rave_games, 1);
      add_loosely(child.rave_wins, reward);
    }
    reward = kWinUnits - reward;
    mover ^= 1;
    std::atomic_ref(node.wins).fetch_add(reward, std::memory_order_relaxed);
    if (node.point == kPassPoint) continue;
    played[mover].rows[y_of(node.point)] |= 1U << x_of(node.point);
    played[mover ^ 1].rows[y_of(node.point)] &= ~(1U << x_of(node.point));
  }
}

int Tree::permille_full() const {
  return static_cast<int>(lesser<size_t>(used_, capacity_) * 1000 / capacity_);
}

std::vector<Tree::Node*> Tree::children_by_games(Node& node, size_t count) const {
  // From a copy of the counts, which other threads may be changing.
  std::vector<std::pair<uint64_t, Node*>> ranked;
  for (Node& child : children_of(node))
    ranked.emplace_back(uint64_t{count_of(child.games)} << 32 | count_of(child.wins), &child);
  count = lesser(count, ranked.size());
  std::partial_sort(ranked.begin(), ranked.begin() + static_cast<ptrdiff_t>(count), ranked.end(),
                    std::greater{});
  std::vector<Node*> best(count);
  for (size_t i = 0; i < count; ++i) best[i] = ranked[i].second;
  return best;
}

Candidate Tree::candidate_at(Node* node) const {
  constexpr size_t kLongestShown = 30;
  const uint32_t games = count_of(node->games);
  Candidate candidate{{move_to(node->point)},
                      games,
                      (count_of(node->wins) / double{kWinUnits} + 0.5) / (games + 1.0),
                      static_cast<double>(node->prior_wins)};
  while (!children_of(*node).empty() && candidate.moves.size() < kLongestShown) {
    node = children_by_games(*node, 1).front();
    candidate.moves.push_back(move_to(node->point));
  }
  return candidate;
}

std::vector<SearchLine> Tree::best_lines(size_t count) const {
  const Depth depth{greater(static_cast<int>(std::bit_width(playouts() / 32)), 1)};
  std::vector<SearchLine> lines;
  for (Node* node : children_by_games(nodes_[0], count)) {
    Candidate best = candidate_at(node);
    lines.push_back({score_of_chance(best.chance), Bound::kExact, depth, std::move(best.moves)});
  }
  return lines;
}

std::vector<Candidate> Tree::candidates(size_t count) const {
  double credited = 1;
  for (const Node& child : children_of(nodes_[0])) credited += child.prior_wins;
  std::vector<Candidate> tried;
  for (Node* node : children_by_games(nodes_[0], count)) {
    if (count_of(node->games) > 0) tried.emplace_back(candidate_at(node)).prior /= credited;
  }
  return tried;
}

uint64_t Tree::best_margin() const {
  const std::vector<Node*> best = children_by_games(nodes_[0], 2);
  if (best.size() == 1) return playouts_for_depth(kDeepestTree);
  const uint32_t second = count_of(best[1]->games);
  return greater(count_of(best[0]->games), second) - second;
}

}  // namespace foxhound::go
