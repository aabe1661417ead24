#include "protocol/gtp/gtp.hpp"

#include <algorithm>

#include "book/sgf/sgf.hpp"
#include "engine/core/ordinary_file.hpp"
#include "engine/core/text.hpp"
#include "engine/games/go/notation.hpp"
#include "engine/mcts/scoring.hpp"
#include "protocol/gtp/go_player.hpp"
#include "protocol/gtp/live_analysis.hpp"
#include "protocol/service/reporting/log.hpp"
#include "protocol/service/session/options.hpp"

namespace foxhound::gtp {
namespace {

using Words = std::span<const std::string_view>;

// What the commands act on.
struct GtpState {
  Session session{[](const std::string& message) { log_note(message); }};
  GoPlayer player{session};
  // What lz-analyze asks for. It begins once the reply has.
  std::optional<std::pair<Side, Milliseconds>> wanted_analysis;

  int size() const { return player.position().size(); }
  int komi_halves() const { return player.position().komi_halves_for(go::kWhite); }
};

// It returns the reply, or throws InputError with the failure's text.
struct GtpCommand {
  std::string_view name;
  size_t least_words;
  std::string (*run)(GtpState& state, Words words);
};

std::span<const GtpCommand> gtp_commands();

const GtpCommand* find_gtp_command(std::string_view name) {
  const auto found = std::ranges::find(gtp_commands(), name, &GtpCommand::name);
  return found == gtp_commands().end() ? nullptr : &*found;
}

Side colour_named(std::string_view word) {
  if (equals_ignoring_case(word, "b") || equals_ignoring_case(word, "black")) return go::kBlack;
  if (equals_ignoring_case(word, "w") || equals_ignoring_case(word, "white")) return go::kWhite;
  throw InputError("invalid color or coordinate");
}

int point_named(const GtpState& state, std::string_view word) {
  if (const std::optional<int> point = go::parse_point(word, state.size())) return *point;
  throw InputError("invalid color or coordinate");
}

int64_t whole_number(std::string_view word) {
  constexpr int64_t kLargest = (int64_t{1} << 31) - 1;
  const std::optional<int64_t> number = parse_integer(word);
  if (!number || *number < -kLargest || *number > kLargest)
    throw InputError("syntax error: " + in_quotes(word) + " is not a whole number");
  return greater<int64_t>(*number, 0);
}

Milliseconds whole_seconds(std::string_view word) {
  return std::chrono::seconds(whole_number(word.substr(0, word.find('.'))));
}

std::string names_of(go::Stones points) {
  std::string names;
  while (points.any())
    names += (names.empty() ? "" : " ") + go::point_name(take_first_point(points));
  return names;
}

std::string start_with(GtpState& state, const go::Position& start) {
  state.player.start_game({start.with_komi(state.komi_halves())});
  return "";
}

std::string set_board_size(GtpState& state, Words words) {
  const int64_t size = whole_number(words[0]);
  if (size < 2 || size > go::kLargestSize) throw InputError("unacceptable size");
  return start_with(state, go::Position(static_cast<int>(size)));
}

// Front ends send it before the clock starts, so the GPU opens here.
std::string clear_board(GtpState& state, Words /*words*/) {
  state.session.prepare();
  return start_with(state, go::Position(state.size()));
}

std::string set_komi(GtpState& state, Words words) {
  const std::optional<int> halves = parse_komi_halves(words[0]);
  if (!halves) throw InputError("syntax error: " + in_quotes(words[0]) + " is not a komi");
  state.player.set_komi(*halves);
  return "";
}

std::string play_stone(GtpState& state, Words words) {
  if (state.player.play(colour_named(words[0]), go::move_to(point_named(state, words[1]))))
    return "";
  throw InputError("illegal move");
}

std::string take_back(GtpState& state, Words /*words*/) {
  if (!state.player.undo()) throw InputError("cannot undo");
  return "";
}

template <Manners kManners, bool kPlays>
std::string generate_move(GtpState& state, Words words) {
  const Side side = colour_named(words[0]);
  const std::optional<Move> move = state.player.choose_move(side, kManners);
  if (move && kPlays) state.player.play(side, *move);
  return move ? go::point_name(go::point_of(*move)) : "resign";
}

std::string use_time_rules(GtpState& state, TimeRules rules) {
  const bool has_overtime = rules.period.count() > 0;
  const bool is_unlimited = has_overtime ? rules.period_stones == 0 : rules.main.count() == 0;
  if (!has_overtime) rules.period_stones = 0;
  state.player.set_time_rules(is_unlimited ? TimeRules{} : rules);
  return "";
}

std::string set_time_rules(GtpState& state, Words words) {
  return use_time_rules(state,
                        {whole_seconds(words[0]), whole_seconds(words[1]), whole_number(words[2])});
}

std::string set_kgs_time_rules(GtpState& state, Words words) {
  if (words[0] == "none") return use_time_rules(state, {});
  if (words[0] == "absolute" && words.size() > 1)
    return use_time_rules(state, {whole_seconds(words[1]), Milliseconds(0), 0});
  if (words[0] == "canadian" && words.size() > 3) return set_time_rules(state, words.subspan(1));
  if (words[0] != "byoyomi" || words.size() <= 3) {
    throw InputError(
        "syntax error: give none, absolute MAIN, byoyomi MAIN PERIOD COUNT or canadian MAIN PERIOD "
        "STONES");
  }
  const Milliseconds period = whole_seconds(whole_number(words[3]) > 0 ? words[2] : "0");
  return use_time_rules(state, {whole_seconds(words[1]), period, 1, true});
}

// Takes a colour and an interval in centiseconds. Either may be missing.
std::string ask_for_analysis(GtpState& state, Words words) {
  constexpr Milliseconds kShortestInterval{50};
  Side side = state.player.position().side();
  Milliseconds interval = std::chrono::seconds(1);
  for (const std::string_view word : words) {
    if (parse_integer(word)) {
      interval = greater(Milliseconds(10 * whole_number(word)), kShortestInterval);
    } else if (word == "avoid" || word == "allow" || word == "minmoves") {
      throw InputError("syntax error: " + std::string(word) + " is not supported");
    } else if (word != "interval") {
      side = colour_named(word);
    }
  }
  state.wanted_analysis = {side, interval};
  return "";
}

std::string set_time_left(GtpState& state, Words words) {
  state.player.set_clock(colour_named(words[0]), {whole_seconds(words[1]), whole_number(words[2])});
  return "";
}

std::string give_handicap(GtpState& state, std::span<const int> points, const char* refusal) {
  const go::Goban<go::Stones> goban = state.player.position().goban();
  if ((goban.ours | goban.theirs).any()) throw InputError("board not empty");
  go::Stones stones = go::Stones::none();
  for (const int point : points) stones = stones | go::Stones::at(point);
  const int count = (stones & goban.board).count();
  if (count < 2 || count != std::ssize(points) || count == goban.board.count())
    throw InputError(refusal);
  start_with(state, go::Position(state.size(), stones, {}, go::kWhite));
  return names_of(stones);
}

std::string place_fixed_handicap(GtpState& state, Words words) {
  return give_handicap(state, fixed_handicap_points(state.size(), whole_number(words[0])),
                       "invalid number of stones");
}

// GTP lets an engine place fewer stones than it is offered.
std::string place_free_handicap(GtpState& state, Words words) {
  const int64_t offered = whole_number(words[0]);
  std::vector<int> points;
  if (offered >= 2 && offered < state.size() * state.size()) {
    points = {go::point_at(state.size() / 2, state.size() / 2), go::point_at(0, 0)};
    for (int64_t stones = 2; stones <= offered; ++stones) {
      if (auto fixed = fixed_handicap_points(state.size(), stones); !fixed.empty()) points = fixed;
    }
  }
  return give_handicap(state, points, "invalid number of stones");
}

std::string set_free_handicap(GtpState& state, Words words) {
  std::vector<int> points;
  for (const std::string_view word : words) points.push_back(point_named(state, word));
  give_handicap(state, points, "bad vertex list");
  return "";
}

std::string final_score(GtpState& state, Words /*words*/) {
  const go::Position& position = state.player.position();
  return go::score_text(without_stones(position, stone_status(position).dead));
}

std::string final_status_list(GtpState& state, Words words) {
  const go::Position& position = state.player.position();
  const auto [dead, seki] = stone_status(position);
  if (words[0] == "seki") return names_of(seki);
  if (words[0] == "dead") return names_of(dead);
  if (words[0] != "alive") throw InputError("syntax error: give alive, dead or seki");
  return names_of((position.goban().ours | position.goban().theirs) - dead - seki);
}

std::string show_board(GtpState& state, Words /*words*/) {
  std::string diagram = '\n' + go::diagram_of(state.player.position());
  diagram.pop_back();
  return diagram;
}

std::string load_sgf(GtpState& state, Words words) {
  const int64_t stop_before = words.size() > 1 ? whole_number(words[1]) : 0;
  std::vector<go::Position> positions;
  try {
    const std::string path = words[0] == "-" ? "./-" : std::string(words[0]);
    refuse_pipe_or_device(path);
    LineReader lines(path);
    positions = read_sgf(lines, state.komi_halves());
  } catch (const InputError& error) {
    throw InputError(std::string("cannot load file: ") + error.what());
  }
  Side next = positions.back().side();
  if (stop_before > 0 && stop_before < std::ssize(positions)) {
    next = ~positions[stop_before].side();
    positions.resize(stop_before);
  }
  state.player.start_game(std::move(positions));
  return next == go::kBlack ? "black" : "white";
}

// A name may have several words, and a value has one.
std::string set_engine_option(GtpState& state, Words words) {
  const std::string name = joined(words.first(words.size() - 1), " ");
  if (equals_ignoring_case(name, "UCI_Variant")) throw InputError("GTP plays only Go");
  find_option(session_options(state.session), name).set(words.back());
  return "";
}

std::string list_commands(GtpState& /*state*/, Words /*words*/) {
  std::string names;
  for (const GtpCommand& command : gtp_commands())
    names.append(names.empty() ? "" : "\n").append(command.name);
  return names;
}

std::span<const GtpCommand> gtp_commands() {
  static constexpr GtpCommand kCommands[] = {
      {"protocol_version", 0, [](GtpState&, Words) -> std::string { return "2"; }},
      {"name", 0, [](GtpState&, Words) -> std::string { return "Foxhound"; }},
      {"version", 0, [](GtpState&, Words) -> std::string { return FOXHOUND_VERSION; }},
      {"known_command", 1,
       [](GtpState&, Words words) -> std::string {
         return find_gtp_command(words[0]) != nullptr ? "true" : "false";
       }},
      {"list_commands", 0, list_commands},
      {"quit", 0, [](GtpState&, Words) { return std::string(); }},
      {"boardsize", 1, set_board_size},
      {"clear_board", 0, clear_board},
      {"komi", 1, set_komi},
      {"play", 2, play_stone},
      {"genmove", 1, generate_move<Manners::kUsual, true>},
      {"reg_genmove", 1, generate_move<Manners::kUsual, false>},
      {"kgs-genmove_cleanup", 1, generate_move<Manners::kCleanUp, true>},
      {"lz-analyze", 0, ask_for_analysis},
      {"undo", 0, take_back},
      {"time_settings", 3, set_time_rules},
      {"kgs-time_settings", 1, set_kgs_time_rules},
      {"time_left", 3, set_time_left},
      {"fixed_handicap", 1, place_fixed_handicap},
      {"place_free_handicap", 1, place_free_handicap},
      {"set_free_handicap", 0, set_free_handicap},
      {"final_score", 0, final_score},
      {"final_status_list", 1, final_status_list},
      {"showboard", 0, show_board},
      {"loadsgf", 1, load_sgf},
      {"foxhound-option", 2, set_engine_option},
  };
  return kCommands;
}

struct GtpLine {
  std::string_view id;
  std::vector<std::string_view> words;

  explicit GtpLine(std::string_view line) : words(split_words(line.substr(0, line.find('#')))) {
    if (words.empty() || words[0].find_first_not_of("0123456789") != std::string_view::npos) return;
    id = words[0];
    words.erase(words.begin());
  }

  std::string_view name() const { return words.empty() ? "" : words[0]; }
};

std::string reply_to(GtpState& state, const GtpLine& line, bool is_too_long) {
  try {
    if (is_too_long) throw InputError("the line is longer than 4 MiB");
    const GtpCommand* command = find_gtp_command(line.name());
    if (command == nullptr) throw InputError("unknown command");
    if (line.words.size() <= command->least_words)
      throw InputError("syntax error: too few arguments");
    return "=" + std::string(line.id) + " " + command->run(state, Words(line.words).subspan(1));
  } catch (const std::exception& error) {
    return "?" + std::string(line.id) + " " + error.what();
  }
}

}  // namespace

bool is_first_command(std::string_view line) {
  const GtpLine first(line);
  return find_gtp_command(first.name()) != nullptr && (first.name() != "quit" || !first.id.empty());
}

void converse(text::Request first, std::istream& input, text::Channel& channel) {
  GtpState state;
  std::optional<LiveAnalysis> analysis;
  for (std::optional request = std::move(first); request; request = text::read_request(input)) {
    analysis.reset();
    const GtpLine line(request->line);
    const std::string reply = reply_to(state, line, request->is_too_long);
    const auto wanted = std::exchange(state.wanted_analysis, std::nullopt);
    channel.send(wanted ? reply : reply + '\n');
    if (wanted) {
      analysis.emplace(state.player.record_for(wanted->first), state.session.threads(),
                       wanted->second, channel);
    }
    if (line.name() == "quit" || channel.has_failed()) return;
  }
}

}  // namespace foxhound::gtp
