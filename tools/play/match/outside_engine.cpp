#include "tools/play/match/outside_engine.hpp"

#include <algorithm>
#include <system_error>
#include <utility>

#include "engine/core/child_process.hpp"
#include "engine/core/text.hpp"
#include "engine/games/chess/notation.hpp"
#include "tools/play/match/engine_text.hpp"

namespace foxhound {
namespace {

class OutsideEngine final : public Contestant {
 public:
  OutsideEngine(const PlayerSpec& spec, const Rules& rules, Patience patience)
      : spec_(spec), rules_(rules), patience_(patience) {}

  ~OutsideEngine() override {
    constexpr Milliseconds kTimeToQuit{500};
    const Clock::time_point deadline = Clock::now() + kTimeToQuit;
    if (!process_ || process_->write("quit\n", deadline) != ChildProcess::Status::kDone) return;
    std::string ignored;
    while (process_->read(ignored, deadline) == ChildProcess::Status::kDone) ignored.clear();
  }

  const std::vector<EngineOption>& options() const { return options_; }

  void launch() {
    try {
      process_.emplace(spec_.command);
    } catch (const std::system_error& error) {
      forfeit(Ending::kEngineFailed, "it cannot be started: " + error.code().message());
    }
    unread_.clear();
    plays_chess960_ = false;
    greet();
    if (rules_.name() != Notation<chess::Position>::kName &&
        (!spec_.speaks_ugi || has_option("UCI_Variant"))) {
      set_option("UCI_Variant", std::string(rules_.name()));
    }
    for (const auto& [name, value] : spec_.options) set_option(name, value);
    wait_until_ready();
  }

  void prepare(const Opening& opening, const Variation* variation) override {
    if (!process_) launch();
    allow(patience_.timeout, Ending::kEngineFailed);
    if (std::exchange(plays_chess960_, opening.chess960) != opening.chess960) {
      set_option("UCI_Chess960", opening.chess960 ? "true" : "false");
    }
    if (variation != nullptr) {
      for (const auto& [name, value] : variation->options) set_option(name, value);
    }
    send(protocol() + "newgame");
    wait_until_ready();
  }

  void move(LiveGame& game, GameClocks& clocks) override {
    allow(patience_.timeout, Ending::kEngineFailed);
    send(position_command(rules_, game.played()));
    wait_until_ready();
    std::optional<GameClock>& clock = clocks[index(game.side())];
    const Clock::time_point start = Clock::now();
    if (spec_.move_time) allow(*spec_.move_time + patience_.timeout, Ending::kEngineFailed);
    if (clock) allow(clock->left() + patience_.time_margin, Ending::kOutOfTime);
    send(go_command(spec_, clocks, game.side()));
    SearchInfo info;
    const std::string answer = read_until("bestmove", [&](auto word, auto rest) {
      if (word == "info") info.read(rest);
    });
    if (clock) clock->charge_move(Clock::now() - start);
    info.ply.move = legal_move(game.record().state(), answer);
    game.play(info.ply, info.nodes);
  }

 private:
  std::string protocol() const { return spec_.speaks_ugi ? "ugi" : "uci"; }

  void greet() {
    allow(patience_.timeout, Ending::kEngineFailed);
    send(protocol());
    options_.clear();
    read_until(protocol() + "ok", [&](auto word, auto rest) {
      constexpr size_t kMostOptions = 10'000;
      if (word != "option" || options_.size() == kMostOptions) return;
      options_.push_back(advertised_option(rest));
    });
  }

  bool has_option(std::string_view name) const {
    return std::ranges::any_of(
        options_, [&](const auto& own) { return equals_ignoring_case(own.name, name); });
  }

  // An option that went unheard would make the whole match measure something else.
  void set_option(const std::string& name, const std::string& value) {
    if (!has_option(name)) {
      throw InputError(in_quotes(spec_.command.front()) + " has no option " + in_quotes(name));
    }
    send("setoption name " + name + (value.empty() ? "" : " value " + value));
  }

  void wait_until_ready() {
    send("isready");
    read_until("readyok", [](auto /*word*/, auto /*rest*/) {});
  }

  Move legal_move(const PackedState& state, std::string_view answer) {
    const std::string_view text = take_word(answer);
    Move move = Move::kNull;
    try {
      move = rules_.parse_move(state, text);
    } catch (const InputError&) {
      move = Move::kNull;
    }
    if (move != Move::kNull) return move;
    forfeit(Ending::kIllegalMove,
            "it played " + in_quotes(text) + " in " + rules_.format_position(state));
  }

  // Sets the time for the exchanges that follow, and what overrunning it counts as.
  void allow(Milliseconds time, Ending when_late) {
    deadline_ = Clock::now() + time;
    when_late_ = when_late;
  }

  void send(const std::string& line) { check(process_->write(line + "\n", deadline_)); }

  // Returns the rest of the first line that starts with `wanted`, and shows `visit` those before.
  template <class Visit>
  std::string read_until(std::string_view wanted, Visit visit) {
    while (true) {
      const std::string line = read_line();
      std::string_view rest = line;
      const std::string_view word = take_word(rest);
      if (word == wanted) return std::string(rest);
      visit(word, rest);
    }
  }

  std::string read_line() {
    constexpr size_t kLongestLine = size_t{1} << 20;
    size_t end = unread_.find('\n');
    while (end == std::string::npos) {
      const size_t searched = unread_.size();
      if (searched > kLongestLine) forfeit(Ending::kEngineFailed, "it sent a line of over 1 MiB");
      check(process_->read(unread_, deadline_));
      end = unread_.find('\n', searched);
    }
    std::string line = unread_.substr(0, end);
    unread_.erase(0, end + 1);
    return line;
  }

  void check(ChildProcess::Status status) {
    if (status == ChildProcess::Status::kDone) return;
    if (status == ChildProcess::Status::kClosed) forfeit(Ending::kEngineFailed, "it exited");
    forfeit(when_late_,
            when_late_ == Ending::kOutOfTime ? "it ran out of time" : "it did not answer in time");
  }

  [[noreturn]] void forfeit(Ending ending, const std::string& fault) {
    process_.reset();
    throw Forfeit(ending, fault);
  }

  const PlayerSpec& spec_;
  const Rules& rules_;
  Patience patience_;
  std::optional<ChildProcess> process_;
  std::string unread_;
  std::vector<EngineOption> options_;
  bool plays_chess960_ = false;
  Clock::time_point deadline_;
  Ending when_late_ = Ending::kEngineFailed;
};

std::unique_ptr<OutsideEngine> launched_engine(const PlayerSpec& spec, const Rules& rules,
                                               Patience patience) {
  auto engine = std::make_unique<OutsideEngine>(spec, rules, patience);
  try {
    engine->launch();
  } catch (const Forfeit& forfeit) {
    throw InputError("the engine " + in_quotes(spec.command.front()) +
                     " cannot play: " + forfeit.what());
  }
  return engine;
}

}  // namespace

std::unique_ptr<Contestant> start_outside_engine(const PlayerSpec& spec, const Rules& rules,
                                                 Patience patience) {
  return launched_engine(spec, rules, patience);
}

std::vector<EngineOption> list_engine_options(const PlayerSpec& spec, const Rules& rules,
                                              Patience patience) {
  return launched_engine(spec, rules, patience)->options();
}

}  // namespace foxhound
