// Slow and independent ways to a perft count, and positions that are hard on a fast one.
#pragma once

#include <map>

#include "engine/core/board_text.hpp"
#include "engine/core/text.hpp"
#include "engine/perft/perft.hpp"
#include "eval/registry/catalog.hpp"
#include "tests/support/chess_playouts.hpp"
#include "tests/support/reference_data.hpp"

namespace foxhound::testing {

// The larger cubes have many times the moves of any other game but Go, whose moves are slow too.
inline int deepest_quick_perft(const Rules& rules) {
  if (rules.name().starts_with("go")) return 2;
  return rules.legal_moves(rules.start()).size() > 50 ? 3 : 5;
}

inline LeafCount leaves_by_playing_every_move(const Rules& rules, const PackedState& state,
                                              int depth) {
  if (depth <= 1) return depth == 0 ? 1 : rules.legal_moves(state).size();
  LeafCount leaves = 0;
  for (const Move move : rules.legal_moves(state)) {
    PackedState child = state;
    rules.play(child, move);
    leaves += leaves_by_playing_every_move(rules, child, depth - 1);
  }
  return leaves;
}

// From kings on a1 and a8, by the number of lines to each pair of squares.
inline LeafCount leaves_of_bare_kings(int depth) {
  const auto distance = [](int a, int b) {
    return std::max(std::abs(a % 8 - b % 8), std::abs(a / 8 - b / 8));
  };
  std::map<std::pair<int, int>, LeafCount> lines{{{0, 56}, 1}};
  for (; depth > 0; --depth) {
    for (const auto& [kings, count] : std::exchange(lines, {})) {
      for (int to = 0; to < 64; ++to) {
        if (distance(kings.first, to) != 1 || distance(kings.second, to) < 2) continue;
        lines[{kings.second, to}] += count;
      }
    }
  }
  LeafCount leaves = 0;
  for (const auto& entry : lines) leaves += entry.second;
  return leaves;
}

// Men anywhere, with many pins, checks, promotions, en passant squares and Chess960 castlings.
inline std::vector<PackedState> scattered_chess_positions(size_t count, uint64_t seed) {
  Random random(seed);
  std::vector<PackedState> positions;
  while (positions.size() < count) {
    BoardLetters letters;
    letters.fill(kEmptyLetter);
    for (int men = random.below(28); men > 0; --men) {
      const char man = "PPPPppppNnBbRrQq"[random.below(16)];
      letters[to_lower(man) == 'p' ? 8 + random.below(48) : random.below(64)] = man;
    }
    for (const auto& [home, king, rook] : {std::tuple{0, 'K', 'R'}, {56, 'k', 'r'}}) {
      const bool is_home = random.below(2) == 0;
      for (int i = 0; is_home && i < 2; ++i) letters[home + random.below(8)] = rook;
      letters[is_home ? home + random.below(8) : random.below(64)] = king;
    }
    const bool is_white = random.below(2) == 0;
    const std::string fen = format_board_field(letters) + (is_white ? " w" : " b") + " KQkq " +
                            square_name(square_at(random.below(8), is_white ? 5 : 2));
    try {
      Warnings dropped_rights;
      positions.push_back(chess_rules().parse_position(fen, dropped_rights));
    } catch (const InputError&) {  // NOLINT(bugprone-empty-catch)
      // The waiting side is in check, or a king is missing.
    }
  }
  return positions;
}

// `open` makes a PerftCounter for some rules.
template <class Open>
void check_perft_counter(Open open, LeafCount largest) {
  for (const char* game : {"chess", "fox-and-hounds"}) {
    const auto counter = open(find_game(game).rules());
    check_reference_counts(game, largest, [&](std::string_view position, int depth) {
      return perft(*counter, game_at(counter->rules(), position).state(), depth).value().leaves;
    });
  }
}

}  // namespace foxhound::testing
