// A game's rules and notation behind one interface, for front ends. Searches use the game directly.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "engine/core/input_error.hpp"
#include "engine/core/packed_state.hpp"

namespace foxhound {

struct MoveStyle {
  bool chess960 = false;  // Write castling as the king taking its rook.
};

// Stateless, so any thread may call it.
class Rules {
 public:
  virtual ~Rules() = default;

  virtual std::string_view name() const = 0;
  virtual PackedState start() const = 0;

  // Both throw InputError. A parsed move is legal, or Move::kNull where the game can play that.
  virtual PackedState parse_position(std::string_view text, Warnings& warnings) const = 0;
  virtual Move parse_move(const PackedState& state, std::string_view text) const = 0;

  virtual std::string format_position(const PackedState& state) const = 0;
  virtual std::string format_move(const PackedState& state, Move move, MoveStyle style) const = 0;
  virtual std::string draw(const PackedState& state) const = 0;
  // Whether the position has castling that only MoveStyle::chess960 can write.
  virtual bool needs_chess960_style(const PackedState& state) const = 0;

  virtual Side side(const PackedState& state) const = 0;
  // From 1, in a game that keeps a count.
  virtual std::optional<int64_t> move_number(const PackedState& state) const = 0;
  virtual uint64_t key(const PackedState& state) const = 0;
  virtual std::vector<Move> legal_moves(const PackedState& state) const = 0;
  virtual bool has_moves(const PackedState& state) const = 0;
  virtual bool is_legal(const PackedState& state, Move move) const = 0;
  virtual bool is_noisy(const PackedState& state, Move move) const = 0;
  virtual bool in_check(const PackedState& state) const = 0;
  virtual void play(PackedState& state, Move move) const = 0;

  virtual Outcome outcome_without_moves(const PackedState& state) const = 0;
  virtual int reversible_plies(const PackedState& state) const = 0;
  virtual bool is_drawn_by_rule(const PackedState& state) const = 0;
  // Nothing, unless the game avoids repeats.
  virtual std::optional<uint64_t> board_key(const PackedState& state) const = 0;
};

// Each game specialises this with kName, kStart, parse_position, format_position, parse_move,
// format_move and draw.
template <Game G>
struct Notation;

// For Notation's parse_move: returns `move`, which was read from `text`, or throws InputError.
template <Game G>
Move legal_or_refused(const G& state, Move move, std::string_view text) {
  if (is_legal(state, move)) return move;
  throw InputError(in_quotes(text) + " is illegal in " + Notation<G>::format_position(state));
}

template <Game G>
class RulesOf final : public Rules {
 public:
  std::string_view name() const override { return Notation<G>::kName; }

  PackedState start() const override {
    Warnings none;
    return parse_position(Notation<G>::kStart, none);
  }

  PackedState parse_position(std::string_view text, Warnings& warnings) const override {
    return PackedState::of(Notation<G>::parse_position(text, warnings));
  }

  Move parse_move(const PackedState& state, std::string_view text) const override {
    return Notation<G>::parse_move(state.as<G>(), text);
  }

  std::string format_position(const PackedState& state) const override {
    return Notation<G>::format_position(state.as<G>());
  }

  std::string format_move(const PackedState& state, Move move, MoveStyle style) const override {
    return Notation<G>::format_move(state.as<G>(), move, style);
  }

  std::string draw(const PackedState& state) const override {
    return Notation<G>::draw(state.as<G>());
  }

  bool needs_chess960_style([[maybe_unused]] const PackedState& state) const override {
    if constexpr (requires { needs_chess960(state.as<G>()); }) return needs_chess960(state.as<G>());
    return false;
  }

  Side side(const PackedState& state) const override { return state.as<G>().side(); }

  std::optional<int64_t> move_number([[maybe_unused]] const PackedState& state) const override {
    if constexpr (requires { state.as<G>().move_number(); }) return state.as<G>().move_number();
    return std::nullopt;
  }

  uint64_t key(const PackedState& state) const override { return state.as<G>().key(); }

  std::vector<Move> legal_moves(const PackedState& state) const override {
    std::vector<Move> moves;
    state.as<G>().for_each_move([&](Move move) { moves.push_back(move); });
    return moves;
  }

  bool has_moves(const PackedState& state) const override { return count_moves(state.as<G>()) > 0; }

  bool is_legal(const PackedState& state, Move move) const override {
    return foxhound::is_legal(state.as<G>(), move);
  }

  bool is_noisy(const PackedState& state, Move move) const override {
    return state.as<G>().facts(move).noisy;
  }

  bool in_check(const PackedState& state) const override {
    return foxhound::in_check(state.as<G>());
  }

  void play(PackedState& state, Move move) const override {
    state = PackedState::of(after(state.as<G>(), move));
  }

  Outcome outcome_without_moves(const PackedState& state) const override {
    return state.as<G>().outcome_without_moves();
  }

  int reversible_plies([[maybe_unused]] const PackedState& state) const override {
    if constexpr (HasDrawRules<G>) return state.as<G>().reversible_plies();
    return 0;
  }

  bool is_drawn_by_rule([[maybe_unused]] const PackedState& state) const override {
    if constexpr (HasDrawRules<G>) return state.as<G>().is_drawn_by_rule();
    return false;
  }

  std::optional<uint64_t> board_key([[maybe_unused]] const PackedState& state) const override {
    if constexpr (AvoidsRepeats<G>) return state.as<G>().board_key();
    return std::nullopt;
  }
};

template <Game G>
const Rules& rules_of() {
  static const RulesOf<G> rules;
  return rules;
}

}  // namespace foxhound
