#include "tools/play/players/engine_link.hpp"

#include <algorithm>
#include <filesystem>
#include <system_error>
#include <utility>

namespace foxhound {
namespace {

Score mate_score(int64_t moves) {
  const auto distance = static_cast<int>(std::clamp<int64_t>(moves, -kMaxPly, kMaxPly));
  return distance > 0 ? win_in(2 * distance - 1) : loss_in(-2 * distance);
}

Score centipawn_score(int64_t value) {
  constexpr int64_t kLargest = points(Score::kMaxEvaluation);
  return Score(std::clamp(value, -kLargest, kLargest));
}

}  // namespace

PositionCommand::PositionCommand(const Rules& rules, const Opening& opening)
    : rules_(&rules), style_{opening.chess960}, state_(opening.start) {
  const std::string start = rules.format_position(state_);
  text_ =
      start == rules.format_position(rules.start()) ? "position startpos" : "position fen " + start;
  for (const Move move : opening.moves) add(move);
}

const std::string& PositionCommand::after(std::span<const PlayedPly> plies) {
  while (plies_ < plies.size()) add(plies[plies_++].move);
  return text_;
}

std::string PositionCommand::after(std::span<const PlayedPly> plies, Move expected) {
  after(plies);
  PositionCommand longer = *this;
  longer.add(expected);
  return longer.text_;
}

void PositionCommand::add(Move move) {
  text_ += std::exchange(has_moves_, true) ? " " : " moves ";
  text_ += rules_->format_move(state_, move, style_);
  rules_->play(state_, move);
}

std::string go_limits(const PlayerSpec& spec, const GameClocks& clocks, Side mover) {
  constexpr std::string_view kSideNames[2][2] = {{"w", "b"}, {"p1", "p2"}};
  std::string command;
  const auto add = [&](std::string_view side, std::string_view name, int64_t value) {
    command.append(" ").append(side).append(name).append(" ").append(std::to_string(value));
  };
  if (const std::optional<GameClock>& own = clocks[index(mover)]) {
    for (const int side : {0, 1}) {
      const GameClock clock = clocks[side].value_or(*own);
      const std::string_view name = kSideNames[spec.speaks_ugi ? 1 : 0][side];
      // Some engines read a time of zero as no limit.
      add(name, "time", std::max<int64_t>(clock.left().count(), 1));
      add(name, "inc", clock.increment().count());
    }
    if (own->moves_to_go() != 0) add("", "movestogo", own->moves_to_go());
  }
  if (spec.move_time) add("", "movetime", spec.move_time->count());
  if (spec.nodes) add("", "nodes", *spec.nodes);
  if (spec.depth) add("", "depth", *spec.depth);
  return command;
}

EngineOption advertised_option(std::string_view text) {
  take_word(text);
  const size_t name_end = std::min(text.find(" type "), text.size());
  EngineOption option{std::string(trim(text.substr(0, name_end))), {}};
  std::string_view key;
  for (const std::string_view word : split_words(text.substr(name_end))) {
    if (key == "type" && option.type.empty()) option.type = word;
    if (key == "min") option.lowest = parse_integer(word).value_or(option.lowest);
    if (key == "max") option.highest = parse_integer(word).value_or(option.highest);
    key = word;
  }
  return option;
}

void SearchInfo::read(std::string_view text) {
  SearchInfo updated = *this;
  std::optional<Score> score;
  bool is_bound = false;
  for (std::string_view key = take_word(text); !key.empty() && key != "string";
       key = take_word(text)) {
    is_bound |= key == "lowerbound" || key == "upperbound";
    if (key != "multipv" && key != "depth" && key != "nodes" && key != "cp" && key != "mate")
      continue;
    const std::optional<int64_t> value = parse_integer(take_word(text));
    if (!value) continue;
    if (key == "multipv" && *value > 1) return;
    if (key == "depth")
      updated.depth_ = static_cast<uint8_t>(std::clamp<int64_t>(*value, 0, UINT8_MAX));
    if (key == "nodes") updated.nodes_ = std::clamp<int64_t>(*value, 0, PlayerSpec::kMostNodes);
    if (key == "cp") score = centipawn_score(*value);
    if (key == "mate") score = mate_score(*value);
  }
  if (score && !is_bound) updated.scored_ = {.depth = updated.depth_, .score = *score};
  *this = updated;
}

PlayedPly SearchInfo::ply(Move move) const {
  PlayedPly played = scored_;
  played.move = move;
  return played;
}

EngineLink::EngineLink(const PlayerSpec& spec, Patience patience)
    : spec_(spec), patience_(patience) {
  std::error_code missing;
  if (!spec.folder.empty() && !std::filesystem::is_directory(spec.folder, missing))
    throw Forfeit(Ending::kEngineFailed, "there is no folder " + in_quotes(spec.folder));
  try {
    process_.emplace(spec.command, spec.folder);
  } catch (const std::system_error& error) {
    throw Forfeit(Ending::kEngineFailed, "it cannot be started: " + error.code().message());
  }
  allow_answer();
  send(spec.speaks_ugi ? "ugi\n" : "uci\n");
  read_until(spec.speaks_ugi ? "ugiok" : "uciok", [&](auto word, std::string_view rest) {
    constexpr size_t kMostOptions = 10'000;
    constexpr size_t kLongestName = 200;
    if (word == "id" && take_word(rest) == "name")
      introduction_.name = trim(rest.substr(0, kLongestName));
    if (word == "option" && introduction_.options.size() < kMostOptions)
      introduction_.options.push_back(advertised_option(rest));
  });
}

EngineLink::~EngineLink() {
  constexpr Milliseconds kTimeToQuit{500};
  listener_ = {};
  const Clock::time_point deadline = Clock::now() + kTimeToQuit;
  if (has_failed_ || process_->write("quit\n", deadline) != ChildProcess::Status::kDone) return;
  std::string_view ignored;
  while (process_->read_line(ignored, deadline) == ChildProcess::Status::kDone) continue;
}

const EngineOption* EngineLink::find_option(std::string_view name) const {
  for (const EngineOption& option : introduction_.options) {
    if (equals_ignoring_case(option.name, name)) return &option;
  }
  return nullptr;
}

std::string EngineLink::option_command(const std::string& name, const std::string& value) const {
  const EngineOption* option = find_option(name);
  const auto refuse = [&](const std::string& cause) {
    return InputError(in_quotes(spec_.command.front()) + cause);
  };
  if (option == nullptr) throw refuse(" has no option " + in_quotes(name));
  const std::optional<int64_t> number = parse_integer(value);
  if (option->type == "spin" && (number < option->lowest || number > option->highest)) {
    throw refuse(" takes " + std::to_string(option->lowest) + " to " +
                 std::to_string(option->highest) + " for " + in_quotes(name) + ", not " +
                 in_quotes(value));
  }
  std::string text = value;
  if (option->type == "check") {
    std::ranges::transform(text, text.begin(), to_lower);
    if (text != "true" && text != "false")
      throw refuse(" takes true or false for " + in_quotes(name) + ", not " + in_quotes(value));
  }
  return "setoption name " + option->name + (text.empty() ? "" : " value " + text) + "\n";
}

void EngineLink::allow_answer() {
  deadline_ = Clock::now() + patience_.timeout;
  is_on_clock_ = false;
}

void EngineLink::allow_move(Milliseconds time) {
  deadline_ = Clock::now() + time;
  is_on_clock_ = true;
}

void EngineLink::send(std::string_view lines) {
  listener_.request_stop();  // It then ends with the answer's first bytes, and delays nothing.
  check(process_->write(lines, deadline_));
}

void EngineLink::send_and_wait(const std::string& lines) {
  allow_answer();
  send(lines + "isready\n");
  read_until("readyok", [](auto /*word*/, auto /*rest*/) {});
}

void EngineLink::listen_in_background() {
  listener_ = std::jthread([this](const std::stop_token& stop) {
    constexpr Milliseconds kPollPeriod{10};
    while (!stop.stop_requested()) {
      const ChildProcess::Status status = process_->read_ahead(Clock::now() + kPollPeriod);
      if (status != ChildProcess::Status::kDone && status != ChildProcess::Status::kTimedOut)
        return;
    }
  });
}

std::string_view EngineLink::read_line() {
  listener_ = {};
  std::string_view line;
  check(process_->read_line(line, deadline_));
  return line;
}

void EngineLink::check(ChildProcess::Status status) {
  using Status = ChildProcess::Status;
  if (status == Status::kDone) return;
  has_failed_ = true;
  if (status == Status::kTimedOut && is_on_clock_) throw Forfeit::on_time();
  throw Forfeit(Ending::kEngineFailed, status == Status::kClosed ? "it exited"
                                       : status == Status::kTimedOut
                                           ? "it did not answer in time"
                                           : "it sent a line of over 1 MiB");
}

}  // namespace foxhound
