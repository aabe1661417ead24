// One line of input.
#pragma once

#include <istream>
#include <memory>
#include <optional>
#include <string>

#include "protocol/uci/go_request.hpp"

namespace foxhound::text {

// Room for a game of over 800,000 plies.
inline constexpr size_t kLongestLine = size_t{4} << 20;

// UCI's and UGI's together: the dialects differ only in words, so both are always understood.
enum class Verb {
  kUnknown,
  kUci,
  kUgi,
  kIsReady,
  kNewGame,
  kSetOption,
  kPosition,
  kGo,
  kStop,
  kPonderHit,
  kQuery,
  kDraw,
  kEval,
  kBench,
  kHelp,
  kQuit,
  kNoEffect,
};

// Long work, which the reader steers while it waits or runs.
struct Task {
  enum class Kind { kSearch, kPerft, kBench };

  Kind kind = Kind::kSearch;
  GoRequest go;
  Clock::time_point received = Clock::now();
  SearchSignals signals;

  // Whether only a later command can end it.
  bool is_unbounded() const {
    return kind == Kind::kSearch && (signals.pondering || !go.is_bounded());
  }
  // Whether its `bestmove` must wait even if the search is over.
  bool is_held() const { return !signals.stop && (go.infinite || signals.pondering); }
};

struct Request {
  std::string line;  // Cut short if too long.
  bool is_too_long = false;
  Verb verb = Verb::kUnknown;
  size_t verb_start = 0;  // Unknown words before the verb are skipped, as UCI asks.
  size_t verb_end = 0;
  std::shared_ptr<Task> task;  // For `go` and `bench`.

  std::string_view operands() const { return std::string_view(line).substr(verb_end); }
};

// Empty for a blank line or a comment.
std::optional<Request> parse_request(std::string_view line, bool is_too_long = false);

// Skips blank lines and comments. Empty at the end of input.
std::optional<Request> read_request(std::istream& input);

}  // namespace foxhound::text
