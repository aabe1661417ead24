// Speaking UCI and UGI to another program.
#pragma once

#include <thread>

#include "engine/core/text.hpp"
#include "tools/play/players/contestant.hpp"
#include "tools/process/child_process.hpp"

namespace foxhound {

// The `position` command of one game, which grows with it.
class PositionCommand {
 public:
  PositionCommand(const Rules& rules, const Opening& opening);

  const std::string& after(std::span<const PlayedPly> plies);
  // The same, with one more move that is only expected.
  std::string after(std::span<const PlayedPly> plies, Move expected);

 private:
  void add(Move move);

  const Rules* rules_;
  MoveStyle style_;
  PackedState state_;
  std::string text_;
  bool has_moves_ = false;
  size_t plies_ = 0;
};

// What follows the word `go`, with a space before it.
std::string go_limits(const PlayerSpec& spec, const GameClocks& clocks, Side mover);

struct EngineOption {
  std::string name;
  std::string type;
  int64_t lowest = INT64_MIN;
  int64_t highest = INT64_MAX;
};

// From the text after the word `option`.
EngineOption advertised_option(std::string_view text);

// What the `info` lines of one search have said about its best line. A bound is not its score.
class SearchInfo {
 public:
  // Takes the text after the word `info`, and ignores what it cannot read.
  void read(std::string_view text);

  PlayedPly ply(Move move) const;
  uint64_t nodes() const { return nodes_; }

 private:
  PlayedPly scored_{.bound = Bound::kNone};
  uint8_t depth_ = 0;
  uint64_t nodes_ = 0;
};

struct EngineIntroduction {
  std::string name;  // From `id name`. May be empty.
  std::vector<EngineOption> options;
};

// One run of an outside engine, from its greeting to `quit`. Every function throws Forfeit if the
// engine fails, and that ends the run.
class EngineLink {
 public:
  EngineLink(const PlayerSpec& spec, Patience patience);
  EngineLink(const EngineLink&) = delete;
  EngineLink& operator=(const EngineLink&) = delete;
  ~EngineLink();

  const EngineIntroduction& introduction() const { return introduction_; }
  const EngineOption* find_option(std::string_view name) const;
  // Throws InputError for an option that it lacks, or a value outside the option's range: either
  // would go unheard, and make the whole match measure something else.
  std::string option_command(const std::string& name, const std::string& value) const;

  // Each sets the time for the exchanges that follow. Overrunning a move's is a loss on time.
  void allow_answer();
  void allow_move(Milliseconds time);

  // Each of the lines ends in a line feed.
  void send(std::string_view lines);
  // The same, and it waits until the engine has dealt with them.
  void send_and_wait(const std::string& lines);
  // Valid until the next is read.
  std::string_view read_line();
  // Returns the rest of the first line that starts with `wanted`, and shows `visit` those before.
  template <class Visit>
  std::string_view read_until(std::string_view wanted, Visit visit) {
    while (true) {
      std::string_view rest = read_line();
      const std::string_view word = take_word(rest);
      if (word == wanted) return rest;
      visit(word, rest);
    }
  }

  // Until the next send, another thread takes in what the engine says.
  void listen_in_background();

 private:
  void check(ChildProcess::Status status);

  const PlayerSpec& spec_;
  Patience patience_;
  std::optional<ChildProcess> process_;
  EngineIntroduction introduction_;
  Clock::time_point deadline_;
  bool is_on_clock_ = false;
  bool has_failed_ = false;
  std::jthread listener_;
};

}  // namespace foxhound
