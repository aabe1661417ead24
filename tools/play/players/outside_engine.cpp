#include "tools/play/players/outside_engine.hpp"

#include <utility>

namespace foxhound {
namespace {

std::string setup_commands(const EngineLink& link, const PlayerSpec& spec, const Rules& rules) {
  std::string lines;
  if (rules.name() != "chess" && (!spec.speaks_ugi || link.find_option("UCI_Variant") != nullptr))
    lines += link.option_command("UCI_Variant", std::string(rules.name()));
  if (spec.ponders && link.find_option("Ponder") != nullptr)
    lines += link.option_command("Ponder", "true");
  for (const auto& [name, value] : spec.options) lines += link.option_command(name, value);
  return lines;
}

template <class Action>
auto before_any_game(const PlayerSpec& spec, Action action) {
  try {
    return action();
  } catch (const Forfeit& forfeit) {
    throw InputError("the engine " + in_quotes(spec.command.front()) +
                     " cannot play: " + forfeit.what());
  }
}

class OutsideEngine final : public Contestant {
 public:
  OutsideEngine(const PlayerSpec& spec, const Rules& rules, Patience patience)
      : spec_(spec), rules_(rules), patience_(patience) {}

  void warm_up() override {
    before_any_game(spec_, [&] { launch(); });
  }

  void rest() override {
    link_.reset();
    expected_ = Move::kNone;
    is_pondering_ = false;
  }

  void prepare(const Opening& opening, const Variation* variation) override {
    position_.emplace(rules_, opening);
    resting_on_forfeit([&] {
      if (!link_) launch();
      std::string lines;
      if (std::exchange(plays_chess960_, opening.chess960) != opening.chess960)
        lines += link_->option_command("UCI_Chess960", opening.chess960 ? "true" : "false");
      if (variation != nullptr) {
        for (const auto& [name, value] : variation->options)
          lines += link_->option_command(name, value);
      }
      link_->send_and_wait(lines + (spec_.speaks_ugi ? "uginewgame\n" : "ucinewgame\n"));
    });
  }

  Clock::duration move(LiveGame& game, const GameClocks& clocks) override {
    if (ponder_fault_) throw *std::exchange(ponder_fault_, std::nullopt);
    Clock::duration spent{};
    resting_on_forfeit([&] {
      const std::string go = approach(game, clocks);
      const Clock::time_point start = Clock::now();
      link_->allow_answer();
      if (const auto allowed = time_allowed(spec_, clocks[index(game.side())], patience_))
        link_->allow_move(*allowed);
      link_->send(go);
      SearchInfo info;
      const std::string_view answer = link_->read_until("bestmove", [&](auto word, auto rest) {
        if (word == "info") info.read(rest);
      });
      spent = Clock::now() - start;
      play_answer(game, answer, info);
    });
    return spent;
  }

  void ponder(const LiveGame& game, const GameClocks& clocks) override {
    if (expected_ == Move::kNone) return;
    try {
      link_->send_and_wait(position_->after(game.played().plies, expected_) + "\n");
      link_->send("go ponder" + go_limits(spec_, clocks, ~game.side()) + "\n");
      link_->listen_in_background();
      is_pondering_ = true;
    } catch (const Forfeit& forfeit) {
      rest();
      ponder_fault_ = forfeit;  // Only the side to move can forfeit.
    }
  }

  void end_game() override {
    ponder_fault_.reset();
    try {
      stop_pondering();
    } catch (const Forfeit&) {
      rest();
    }
    if (spec_.restarts) rest();
  }

 private:
  template <class Action>
  void resting_on_forfeit(Action action) {
    try {
      action();
    } catch (const Forfeit&) {
      rest();
      throw;
    }
  }

  void launch() {
    link_.emplace(spec_, patience_);
    plays_chess960_ = false;
    link_->send_and_wait(setup_commands(*link_, spec_, rules_));
  }

  // Does what comes off the clock, and returns the line that starts it.
  std::string approach(const LiveGame& game, const GameClocks& clocks) {
    if (is_pondering_ && game.played().plies.back().move == expected_) {
      is_pondering_ = false;
      return "ponderhit\n";
    }
    stop_pondering();
    link_->send_and_wait(position_->after(game.played().plies) + "\n");
    return "go" + go_limits(spec_, clocks, game.side()) + "\n";
  }

  void stop_pondering() {
    if (!std::exchange(is_pondering_, false)) return;
    link_->allow_answer();
    link_->send("stop\n");
    link_->read_until("bestmove", [](auto /*word*/, auto /*rest*/) {});
  }

  void play_answer(LiveGame& game, std::string_view answer, const SearchInfo& info) {
    const std::string_view text = take_word(answer);
    const Move move = legal_move(game.record(), text);
    if (move == Move::kNone) {
      throw Forfeit(Ending::kIllegalMove, "it played " + in_quotes(text) + " in " +
                                              rules_.format_position(game.record().state()));
    }
    game.play(info.ply(move), info.nodes());
    expected_ = Move::kNone;
    if (!spec_.ponders || game.is_over() || take_word(answer) != "ponder") return;
    const Move reply = legal_move(game.record(), take_word(answer));
    if (reply == Move::kNone) return;
    GameRecord next = game.record();
    next.play(reply);
    if (!next.outcome()) expected_ = reply;
  }

  Move legal_move(const GameRecord& game, std::string_view text) const {
    try {
      const Move move = rules_.parse_move(game.state(), text);
      return move == Move::kNull ? Move::kNone : move;
    } catch (const InputError&) {
      return Move::kNone;
    }
  }

  const PlayerSpec& spec_;
  const Rules& rules_;
  Patience patience_;
  std::optional<EngineLink> link_;
  std::optional<PositionCommand> position_;
  bool plays_chess960_ = false;
  Move expected_ = Move::kNone;  // The reply to ponder on.
  bool is_pondering_ = false;
  std::optional<Forfeit> ponder_fault_;
};

}  // namespace

std::unique_ptr<Contestant> make_outside_engine(const PlayerSpec& spec, const Rules& rules,
                                                Patience patience) {
  return std::make_unique<OutsideEngine>(spec, rules, patience);
}

EngineIntroduction introduce_engine(const PlayerSpec& spec, const Rules& rules, Patience patience) {
  return before_any_game(spec, [&] {
    const EngineLink link(spec, patience);
    setup_commands(link, spec, rules);
    return link.introduction();
  });
}

}  // namespace foxhound
