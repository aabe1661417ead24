#include "engine/search/offload/frontier.hpp"

#include "engine/search/node/selectivity.hpp"

namespace foxhound {
namespace {

// A warp finishes such a job in some milliseconds.
constexpr Depth kDeepestLeaf{7};
constexpr uint64_t kLeafNodeLimit = 20000;
constexpr size_t kMostPendingNodes = 8192;

}  // namespace

void Frontier::aim(const SearchLine& principal, Depth depth) {
  pending_.clear();
  if (is_proven(principal.score)) return;
  principal_ = principal;
  pending_.push_back({root_.state(), root_.drawing_keys(), depth, 0, Role::kPrincipal});
}

// The root player's moves are tested against the principal score, and the opponent's against its
// negation; either way the side to move here must reach beta.
Window Frontier::window_at(int ply) const {
  const Score beta = ply % 2 == 0 ? principal_.score : -principal_.score;
  return {beta - 1, beta + 1};
}

bool Frontier::next(Job& job) {
  if (pending_.empty()) return false;
  const Node node = pending_.front();
  pending_.pop_front();
  if (node.role == Role::kPrincipal && static_cast<size_t>(node.ply) < principal_.moves.size() &&
      node.depth > Depth::kZero) {
    expand(node, principal_.moves[node.ply]);
    return false;
  }
  const Rules& rules = root_.rules();
  const TableEntry entry = table_.probe(rules.key(node.state));
  const Window window = window_at(node.ply);
  if (entry.exists() && entry.depth() >= node.depth &&
      settles(entry.score(), entry.bound(), window))
    return false;
  const bool knows_move = rules.is_legal(node.state, entry.move());
  if (node.depth > kDeepestLeaf && pending_.size() < kMostPendingNodes &&
      (node.role == Role::kFails || knows_move)) {
    expand(node, knows_move ? entry.move() : Move::kNone);
    return false;
  }
  job = Job{};
  job.state = node.state;
  job.drawing_keys = node.drawing_keys;
  job.window = window;
  job.depth = node.depth;
  job.kind = node.depth > Depth::kZero ? JobKind::kSelective : JobKind::kQuiescence;
  job.scope = TableScope::kShared;
  job.node_limit = kLeafNodeLimit;
  return true;
}

void Frontier::expand(const Node& node, Move first_move) {
  if (node.role == Role::kRefutes) {
    add_child(node, first_move, node.depth - 1, Role::kFails);
    return;
  }
  constexpr int kTypicalMoveNumber = 6;
  const int reduction =
      selectivity::lmr_base(node.depth, kTypicalMoveNumber, tuned_) / selectivity::kPlyFraction;
  for (const Move move : root_.rules().legal_moves(node.state)) {
    if (move != first_move) {
      add_child(node, move, node.depth - 1 - reduction, Role::kRefutes);
    } else {
      add_child(node, move, node.depth - 1,
                node.role == Role::kPrincipal ? Role::kPrincipal : Role::kRefutes);
    }
  }
}

void Frontier::add_child(const Node& node, Move move, Depth depth, Role role) {
  const Rules& rules = root_.rules();
  if (node.drawing_keys.is_full()) return;
  Node child{node.state, node.drawing_keys, greater(depth, Depth::kZero), node.ply + 1, role};
  child.drawing_keys.add(short_key(rules.key(node.state)));
  rules.play(child.state, move);
  if (rules.is_drawn_by_rule(child.state) ||
      child.drawing_keys.contains(short_key(rules.key(child.state))))
    return;
  pending_.push_back(child);
}

}  // namespace foxhound
