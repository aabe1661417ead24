#include "protocol/uci/request.hpp"

#include "engine/core/text.hpp"

namespace foxhound::text {
namespace {

constexpr std::pair<std::string_view, Verb> kVerbs[] = {
    {"uci", Verb::kUci},
    {"ugi", Verb::kUgi},
    {"isready", Verb::kIsReady},
    {"ucinewgame", Verb::kNewGame},
    {"uginewgame", Verb::kNewGame},
    {"setoption", Verb::kSetOption},
    {"position", Verb::kPosition},
    {"go", Verb::kGo},
    {"stop", Verb::kStop},
    {"ponderhit", Verb::kPonderHit},
    {"query", Verb::kQuery},
    {"d", Verb::kDraw},
    {"eval", Verb::kEval},
    {"bench", Verb::kBench},
    {"help", Verb::kHelp},
    {"quit", Verb::kQuit},
    {"debug", Verb::kNoEffect},
    {"register", Verb::kNoEffect},
};

// False if the input ended before the line began.
bool read_bounded_line(std::streambuf& input, Request& request) {
  constexpr int kEnd = std::streambuf::traits_type::eof();
  int letter = input.sbumpc();
  if (letter == kEnd) return false;
  for (; letter != kEnd && letter != '\n'; letter = input.sbumpc()) {
    request.is_too_long = request.line.size() == kLongestLine;
    if (!request.is_too_long) request.line += static_cast<char>(letter);
  }
  return true;
}

void find_verb(Request& request) {
  std::string_view rest = request.line;
  for (auto word = take_word(rest); !word.empty(); word = take_word(rest)) {
    for (const auto& [name, verb] : kVerbs) {
      if (word != name) continue;
      request.verb = verb;
      request.verb_end = request.line.size() - rest.size();
      request.verb_start = request.verb_end - word.size();
      return;
    }
  }
}

void attach_task(Request& request) {
  request.task = std::make_shared<Task>();
  Task& task = *request.task;
  if (request.verb == Verb::kBench) {
    task.kind = Task::Kind::kBench;
    return;
  }
  // Its limits may have been cut off, yet a `go` is owed a move.
  task.go = parse_go(request.is_too_long ? "depth 0" : request.operands());
  task.kind = task.go.perft ? Task::Kind::kPerft : Task::Kind::kSearch;
  task.signals.pondering = task.go.ponder;
}

}  // namespace

std::optional<Request> parse_request(std::string_view line, bool is_too_long) {
  constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
  if (line.starts_with(kByteOrderMark)) line.remove_prefix(kByteOrderMark.size());
  line = trim(line);
  if (line.empty() ? !is_too_long : line.starts_with('#')) return std::nullopt;
  Request request;
  request.line = line;
  request.is_too_long = is_too_long;
  find_verb(request);
  if (request.verb == Verb::kGo || request.verb == Verb::kBench) attach_task(request);
  return request;
}

std::optional<Request> read_request(std::istream& input) {
  for (Request read; read_bounded_line(*input.rdbuf(), read); read = {}) {
    if (auto request = parse_request(read.line, read.is_too_long)) return request;
  }
  return std::nullopt;
}

}  // namespace foxhound::text
