#include "tools/perft/peer.hpp"

#include <algorithm>
#include <cctype>
#include <utility>

#include "engine/core/text.hpp"

namespace foxhound {
namespace {

constexpr std::chrono::seconds kPeerPatience{10};

// Engines write `e2e4: 20`, `e2e4 20` or `e2e4 - 20`.
std::vector<std::string_view> words_without_punctuation(std::string& line) {
  std::ranges::replace_if(
      line, [](char letter) { return letter == ':' || letter == '-' || letter == '='; }, ' ');
  return split_words(line);
}

// An illegal move must be told from a word such as `Time`.
bool looks_like_move(std::string_view word) {
  constexpr size_t kLongestMove = 6;
  const auto is_alphanumeric = [](unsigned char letter) { return std::isalnum(letter) != 0; };
  return word == "pass" ||
         (word.size() <= kLongestMove && word.find_first_of("0123456789") != word.npos &&
          std::ranges::all_of(word, is_alphanumeric));
}

}  // namespace

PerftPeer::PerftPeer(const std::string& program, const Rules& rules) {
  spec_.command = {program};
  try {
    link_.emplace(spec_, Patience{.timeout = kPeerPatience});
    if (rules.name() != "chess")
      link_->send("setoption name UCI_Variant value " + std::string(rules.name()) + "\n");
  } catch (const Forfeit& forfeit) {
    fail(std::string("is of no use: ") + forfeit.what());
  }
}

PeerCount PerftPeer::divide(const std::string& position, MoveStyle style, int depth,
                            LeafCount expected) try {
  constexpr LeafCount kSlowestLeavesPerSecond = 10'000;
  constexpr LeafCount kYear = LeafCount{365} * 24 * 3600;
  std::string lines;
  if (std::exchange(is_chess960_, style.chess960) != style.chess960)
    lines =
        std::string("setoption name UCI_Chess960 value ") + (style.chess960 ? "true\n" : "false\n");
  // The answer also shows that whatever followed the last total has been read.
  link_->send_and_wait(lines + "position " + position + "\n");
  const auto seconds = static_cast<int64_t>(lesser(expected / kSlowestLeavesPerSecond, kYear));
  link_->allow_move(kPeerPatience + std::chrono::seconds(seconds));
  link_->send("go perft " + std::to_string(depth) + "\n");
  return read_count();
} catch (const Forfeit& forfeit) {
  fail("failed at 'go perft " + std::to_string(depth) + "': " + forfeit.what());
}

PeerCount PerftPeer::read_count() {
  PeerCount count;
  while (count.branches.size() <= size_t{4} * kMaxMoves) {
    std::string line(link_->read_line());
    const std::vector<std::string_view> words = words_without_punctuation(line);
    if (words.size() < 2) continue;
    if (words[0] == "bestmove" || (words[0] == "info" && std::ranges::count(words, "score") > 0)) {
      fail("searches when it is sent 'go perft'");
    }
    if (equals_ignoring_case(words[0], "nodes") || equals_ignoring_case(words[0], "total")) {
      for (const std::string_view word : words) {
        if (const std::optional<LeafCount> total = parse_leaves(word)) {
          count.leaves = *total;
          return count;
        }
      }
    }
    const std::optional<LeafCount> leaves = parse_leaves(words[1]);
    if (leaves && looks_like_move(words[0]))
      count.branches.push_back({std::string(words[0]), *leaves});
  }
  fail("lists moves without end");
}

void PerftPeer::fail(const std::string& fault) const {
  throw InputError("the engine " + in_quotes(spec_.command.front()) + " " + fault);
}

}  // namespace foxhound
