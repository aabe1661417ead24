// Checks counts against a suite's, and another engine's against ours.
#include <algorithm>

#include "book/io/line_reader.hpp"
#include "engine/core/text.hpp"
#include "engine/perft/suite_line.hpp"
#include "protocol/service/reporting/log.hpp"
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
                                               PackedState state, int depth, PerftResult ours) {
  const Rules& rules = device.rules();
  const MoveStyle style = style_for(rules, state);
  std::string command = "fen " + rules.format_position(state);
  for (PerftDifference found;;) {
    const PeerCount theirs = peer.divide(command, style, depth, ours.leaves);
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

class SuiteCheck {
 public:
  SuiteCheck(const PerftSettings& settings, const PerftSuite& suite)
      : suite_(suite), reader_(suite.path), device_(settings) {}

  PerftSuiteReport run() {
    const TextSource lines = plain_lines(reader_);
    while (const std::optional<std::string_view> line = lines.next()) {
      const bool is_empty_row = trim(*line).find_first_not_of(";,") == std::string_view::npos;
      if (is_empty_row || trim(*line).starts_with('#')) continue;
      for (const Count& count : counts_in(*line)) check(count);
    }
    if (report_.passed + report_.failed == 0) {
      throw InputError(
          in_quotes(suite_.path) + " has no count" +
          (report_.skipped > 0 ? " within --depth and --max-nodes" : " for this game"));
    }
    report_.totals = device_.totals();
    return report_;
  }

 private:
  struct Count {
    int depth;
    std::optional<LeafCount> leaves{};
  };

  std::string place() const { return "line " + std::to_string(reader_.line_number()) + ": "; }

  // Also takes the line's position. A bad line is named, and has no counts.
  std::vector<Count> counts_in(std::string_view line) try {
    using enum SuiteLine::Kind;
    const SuiteLine parsed = parse_suite_line(line);
    if (parsed.kind == kCount && !position_) throw InputError("the count follows no good position");
    if (parsed.kind != kCount) position_.reset();
    if (parsed.kind == kWholeCase || parsed.kind == kPosition) {
      position_ = parse_perft_position(device_.rules(), parsed.position, place());
      has_peer_failed_ = false;
    }
    std::vector<Count> counts;
    for (const auto [depth, leaves] : parsed.claims) counts.push_back({depth, leaves});
    if (parsed.kind != kWholeCase || !counts.empty()) return counts;
    if (suite_.against && suite_.max_depth) return {{*suite_.max_depth}};
    throw InputError(std::string("the line has no count, such as ;D1 20") +
                     (suite_.against ? ", and there is no --depth" : ""));
  } catch (const InputError& error) {
    ++report_.bad_lines;
    log_error(place() + error.what());
    return {};
  }

  void check(const Count& count) {
    if (!position_ || has_peer_failed_ || count.depth > suite_.max_depth.value_or(count.depth) ||
        count.leaves.value_or(0) > suite_.max_leaves) {
      ++report_.skipped;
      return;
    }
    const bool compares = suite_.against && count.depth > 0;
    const PerftResult ours = device_.count(*position_, count.depth, {.divide = compares});
    const LeafCount claimed = count.leaves.value_or(ours.leaves);
    if (ours.leaves != claimed) {
      log_error(place() + "depth " + std::to_string(count.depth) + " has " +
                leaves_text(ours.leaves) + " leaves, not " + leaves_text(claimed) +
                by_move(*position_, count.depth));
    }
    has_peer_failed_ = compares && !peer_agrees(*suite_.against, *position_, count.depth, ours);
    ++(ours.leaves == claimed && !has_peer_failed_ ? report_.passed : report_.failed);
  }

  // An engine that has once answered is started again after a crash or a hang.
  bool peer_agrees(const std::string& program, const PackedState& state, int depth,
                   const PerftResult& ours) {
    PerftPeer& peer = peer_ ? *peer_ : peer_.emplace(program, device_.rules());
    try {
      std::optional<PerftDifference> found = find_difference(device_, peer, state, depth, ours);
      has_peer_answered_ = true;
      if (!found) return true;
      log_error(place() + "the engine differs at depth " + std::to_string(depth));
      report_.differences.push_back({reader_.line_number(), depth, std::move(*found)});
    } catch (const InputError& error) {
      if (!has_peer_answered_) throw InputError(place() + error.what());
      log_error(place() + error.what());
      peer_.reset();
    }
    return false;
  }

  std::string by_move(const PackedState& state, int depth) {
    const Rules& rules = device_.rules();
    std::string lines;
    for (const PerftBranch& branch : device_.divide_again(state, depth)) {
      lines += "\n  " + rules.format_move(state, branch.move, style_for(rules, state)) + ": " +
               leaves_text(branch.leaves);
    }
    return lines;
  }

  const PerftSuite& suite_;
  LineReader reader_;
  PerftDevice device_;
  std::optional<PerftPeer> peer_;
  std::optional<PackedState> position_;
  bool has_peer_answered_ = false;
  bool has_peer_failed_ = false;  // In this position, where deeper counts would show the same.
  PerftSuiteReport report_;
};

}  // namespace

PerftComparison check_perft_against(const PerftSettings& settings, const std::string& program,
                                    const PackedState& root, int depth) {
  PerftDevice device(settings);
  PerftPeer peer(program, settings.rules);
  std::optional<PerftDifference> found =
      find_difference(device, peer, root, depth, device.count(root, depth, {.divide = true}));
  return {device.totals(), std::move(found)};
}

PerftSuiteReport check_perft_suite(const PerftSettings& settings, const PerftSuite& suite) {
  return SuiteCheck(settings, suite).run();
}

}  // namespace foxhound
