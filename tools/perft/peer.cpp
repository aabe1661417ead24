#include "tools/perft/peer.hpp"

#include <algorithm>
#include <cctype>
#include <system_error>
#include <utility>

#include "engine/core/text.hpp"

namespace foxhound {
namespace {

constexpr double kPeerPatienceSeconds = 10;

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

PerftPeer::PerftPeer(const std::string& program, const Rules& rules) : program_(program) {
  try {
    process_.emplace(std::vector{program});
  } catch (const std::system_error& error) {
    fail("cannot be started: " + error.code().message());
  }
  allow(kPeerPatienceSeconds);
  send("uci");
  read_until("uciok");
  if (rules.name() != "chess")
    send("setoption name UCI_Variant value " + std::string(rules.name()));
}

PeerCount PerftPeer::divide(const std::string& position, MoveStyle style, int depth,
                            LeafCount expected) {
  // The answer also shows that whatever followed the last total has been read.
  allow(kPeerPatienceSeconds);
  if (std::exchange(is_chess960_, style.chess960) != style.chess960)
    send("setoption name UCI_Chess960 value " + std::string(style.chess960 ? "true" : "false"));
  send("position " + position);
  send("isready");
  read_until("readyok");

  constexpr double kSlowestLeavesPerSecond = 10'000;
  allow(kPeerPatienceSeconds + static_cast<double>(expected) / kSlowestLeavesPerSecond);
  send("go perft " + std::to_string(depth));
  PeerCount count;
  while (count.branches.size() <= size_t{4} * kMaxMoves) {
    std::string line = read_line();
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

void PerftPeer::allow(double seconds) {
  constexpr double kYear = 365 * 24 * 3600;
  deadline_ = std::chrono::steady_clock::now() +
              std::chrono::seconds(static_cast<int64_t>(std::min(seconds, kYear)));
}

void PerftPeer::send(const std::string& line) {
  last_sent_ = line;
  check(process_->write(line + "\n", deadline_));
}

std::string PerftPeer::read_line() {
  std::string_view line;
  check(process_->read_line(line, deadline_));
  return std::string(trim(line));
}

void PerftPeer::read_until(std::string_view wanted) {
  while (read_line() != wanted) continue;
}

void PerftPeer::check(ChildProcess::Status status) const {
  if (status == ChildProcess::Status::kClosed) fail("exited at " + in_quotes(last_sent_));
  if (status == ChildProcess::Status::kLineTooLong) fail("sent a line of over 1 MiB");
  if (status == ChildProcess::Status::kTimedOut) fail("did not answer " + in_quotes(last_sent_));
}

void PerftPeer::fail(const std::string& fault) const {
  throw InputError("the engine " + in_quotes(program_) + " " + fault);
}

}  // namespace foxhound
