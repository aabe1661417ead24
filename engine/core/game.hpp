// What a game must provide, and the optional hooks with their defaults.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "engine/core/bits.hpp"
#include "engine/core/move.hpp"
#include "engine/core/score.hpp"

namespace foxhound {

inline constexpr size_t kMaxStateBytes = 160;
inline constexpr int kMaxMoves = 362;
// In the games that alpha-beta searches, with a vector's worth to spare.
inline constexpr int kMaxSearchedMoves = 320;

struct IgnoreMoves {
  FH_HD void operator()(Move /*move*/) const {}
};

// A game is its position: a plain value whose member functions run on the host and the device.
template <class G>
concept Game = std::is_trivially_copyable_v<G> &&
               sizeof(G) <= kMaxStateBytes&& requires(G state, const G seen, Move move) {
  { seen.side() } -> std::same_as<Side>;
  // A well-mixed hash of all that decides the legal moves from here on.
  { seen.key() } -> std::same_as<uint64_t>;
  // Calls the sink with each legal move. A game that has been won has none.
  seen.for_each_move(IgnoreMoves{});
  { seen.outcome_without_moves() } -> std::same_as<Outcome>;
  { seen.facts(move) } -> std::same_as<MoveFacts>;
  // Plays a legal move. The sides alternate, so a forced pass is a move.
  state.play(move);
};

// Has captures or the like: generates moves by MoveSet, and judges exchanges.
template <class G>
concept HasNoisyMoves = requires(const G state, Move move) {
  state.template for_each_move<MoveSet::kNoisy>(IgnoreMoves{});
  { state.exchange_gains(move, 0) } -> std::same_as<bool>;
};

// Passing is nearly always worse than moving, so `play(Move::kNull)` gives a bound.
template <class G>
concept HasNullMove = requires(const G state) {
  { state.null_move_is_sound() } -> std::same_as<bool>;
};

// Positions can recur, and the game can be drawn while moves remain.
template <class G>
concept HasDrawRules = requires(const G state) {
  // Plies since the last move that cannot be undone.
  { state.reversible_plies() } -> std::same_as<int>;
  // Drawn, unless the side to move has no move.
  { state.is_drawn_by_rule() } -> std::same_as<bool>;
};

// The rules allow a board to recur, but the engine never chooses that.
template <class G>
concept AvoidsRepeats = requires(const G state) {
  { state.board_key() } -> std::same_as<uint64_t>;
};

// A tablebase may solve the positions with few men.
template <class G>
concept HasEndgames = HasDrawRules<G> && requires(const G state) {
  { state.men() } -> std::same_as<int>;
};

// Quiet moves can be ordered by the opponent's threats, which a word describes.
template <class G>
concept HasThreats = requires(const G state, Move move, MoveFacts facts, uint64_t threats) {
  { state.threats() } -> std::same_as<uint64_t>;
  { G::pressure(move, facts, threats) } -> std::same_as<Pressure>;
};

template <class G>
FH_HD Pressure pressure_on([[maybe_unused]] Move move, [[maybe_unused]] MoveFacts facts,
                           [[maybe_unused]] uint64_t threats) {
  if constexpr (HasThreats<G>) return G::pressure(move, facts, threats);
  return {};
}

// Some positions have a move that no other can better: it wins, or all others lose at once.
template <class G>
concept HasForcedMoves = requires(const G state) {
  // Move::kNone if there is none, as in a finished game.
  { state.forced_move() } -> std::same_as<Move>;
};

// Four 16-bit hashes of slowly changing parts of the position, the slowest first, for histories.
template <class G>
concept HasStructureKeys = requires(const G state) {
  { state.structure_keys() } -> std::same_as<uint64_t>;
};

// A side's moves have their slots in runs of 64, and the game can name the first of each.
template <class G>
concept HasSlotsBySide = requires(Side side, void (*visit)(int)) {
  G::for_each_slot_run(side, visit);
};

// Some quiet moves force a reply. The test may miss a few.
template <class G>
concept HasChecks = requires(const G state, Move move) {
  { state.gives_check(move) } -> std::same_as<bool>;
};

// The game can tell whether the side to move could repeat an earlier position at once.
template <class G>
concept ForeseesRepetition = requires(const G state) {
  { state.can_return_to(state) } -> std::same_as<bool>;
};

// In check, or its like in another game: the position cannot be evaluated, so quiescence tries all
// its moves.
template <Game G>
FH_HD bool in_check(const G& state) {
  if constexpr (requires { state.in_check(); }) return state.in_check();
  return false;
}

template <Game G>
FH_HD bool is_legal(const G& state, Move move) {
  if constexpr (requires { state.is_legal(move); }) {
    return state.is_legal(move);
  } else {
    bool found = false;
    state.for_each_move([&](Move legal) { found |= legal == move; });
    return found;
  }
}

struct CountMoves {
  int& count;

  FH_HD void operator()(Move /*move*/) const { ++count; }

  // A game may hand over one move for each bit of a set, where the sink has this.
  template <class MoveTo>
  FH_HD void add_each(uint64_t targets, MoveTo /*move_to*/) const {
    count += count_bits(targets);
  }
};

template <Game G>
FH_HD int count_moves(const G& state) {
  int count = 0;
  state.for_each_move(CountMoves{count});
  return count;
}

template <Game G>
FH_HD G after(G state, Move move) {
  state.play(move);
  return state;
}

// How far the search may trust a game's evaluation. A game overrides it as `kSearchStyle`.
struct SearchStyle {
  bool prunes = false;  // Reductions, extensions and cuts by margin. Without them, wins are proofs.
  int quiescence_plies = 4;     // The longest quiescence line.
  int bench_depth = 10;         // One that makes `bench` take a few seconds.
  bool is_monte_carlo = false;  // Searched by playouts, and not by alpha-beta.
};

template <Game G>
inline constexpr SearchStyle kStyleOf = [] {
  if constexpr (requires { G::kSearchStyle; }) return G::kSearchStyle;
  return SearchStyle{};
}();

}  // namespace foxhound
