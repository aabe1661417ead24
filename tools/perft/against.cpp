#include <algorithm>

#include "tools/perft/peer.hpp"
#include "tools/perft/perft_tasks.hpp"

namespace foxhound {
namespace {

// How the engine's moves in one position differ from the legal ones.
struct MoveComparison {
  std::vector<std::string> missing;
  std::vector<std::string> extra;
  std::optional<PerftBranch> miscounted;  // The smallest branch whose count differs.
};

MoveComparison compare_moves(const Rules& rules, const PackedState& state, MoveStyle style,
                             std::vector<PerftBranch> unmatched, const PeerCount& theirs) {
  MoveComparison found;
  for (const PeerBranch& branch : theirs.branches) {
    auto own = unmatched.end();
    try {
      own = std::ranges::find(unmatched, rules.parse_move(state, branch.move), &PerftBranch::move);
    } catch (const InputError&) {  // NOLINT(bugprone-empty-catch)
      // An illegal move is extra, as is a repeated one.
    }
    if (own == unmatched.end()) {
      found.extra.push_back(branch.move);
      continue;
    }
    const bool is_smallest = !found.miscounted || own->leaves < found.miscounted->leaves;
    if (own->leaves != branch.leaves && is_smallest) found.miscounted = *own;
    unmatched.erase(own);
  }
  for (const PerftBranch& own : unmatched) {
    found.missing.push_back(rules.format_move(state, own.move, style));
  }
  return found;
}

// The engine plays the line itself, since its fault may be in playing a move.
std::optional<PerftDifference> find_difference(PerftDevice& device, PerftPeer& peer,
                                               PackedState state, int depth) {
  const Rules& rules = device.rules();
  const MoveStyle style = style_for(rules, state);
  std::string command = "fen " + rules.format_position(state);
  PerftResult ours = device.count(state, depth, {.divide = true});
  for (PerftDifference found;;) {
    const PeerCount theirs = peer.divide(command, depth, ours.leaves);
    found.position = rules.format_position(state);
    const auto [missing, extra, next] = compare_moves(rules, state, style, ours.branches, theirs);
    found.missing = missing;
    found.extra = extra;
    if (!missing.empty() || !extra.empty()) return found;
    if (!next && found.line.empty() && theirs.leaves == ours.leaves) return std::nullopt;
    if (!next || depth == 1) return found;
    command += found.line.empty() ? " moves " : " ";
    command += found.line.emplace_back(rules.format_move(state, next->move, style));
    rules.play(state, next->move);
    ours = {next->leaves, device.divide_again(state, --depth)};
  }
}

}  // namespace

PerftComparison check_perft_against(const PerftSettings& settings, const std::string& program,
                                    const PackedState& root, int depth) {
  if (depth == 0) throw InputError("--against needs a depth of 1 or more");
  PerftDevice device(settings);
  PerftPeer peer(program, settings.rules, style_for(settings.rules, root));
  std::optional<PerftDifference> found = find_difference(device, peer, root, depth);
  return {device.totals(), std::move(found)};
}

}  // namespace foxhound
