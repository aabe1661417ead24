#include <tbprobe.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <functional>
#include <mutex>
#include <set>

#include <span>
#include "book/syzygy/syzygy.hpp"
#include "book/syzygy/table_folders.hpp"
#include "engine/core/platform_file.hpp"
#include "engine/core/random.hpp"
#include "engine/games/chess/notation.hpp"
#include "engine/games/chess/rights.hpp"
#include "engine/search/table/tablebase.hpp"

namespace foxhound::syzygy {
namespace {

using chess::kFiftyMovePlies;

// What the tables say of a move, knowing nothing of the game's past.
struct MoveValue {
  Move move;
  Outcome outcome;  // For its player, if there were no fifty-move rule.
  int distance;     // The plies up to the next capture, pawn move or mate, this one included.
};

bool is_drawn_despite_the_clock(const GameRecord& game) {
  return game.rules().reversible_plies(game.state()) < kFiftyMovePlies &&
         game.outcome() == Outcome::kDraw;
}

bool has_drawing_move(const GameRecord& game) {
  return std::ranges::any_of(game.rules().legal_moves(game.state()), [&](Move move) {
    GameRecord next = game;
    next.play(move);
    return is_drawn_despite_the_clock(next);
  });
}

RootRanking::Verdict judge_move(const GameRecord& game, const MoveValue& value, bool fifty_moves) {
  constexpr int kBeyondAnyClock = 1 << 16;
  const auto [move, outcome, distance] = value;
  GameRecord next = game;
  next.play(move);
  const bool has_repeated = game.has_repeated();
  if (outcome == Outcome::kDraw || is_drawn_despite_the_clock(next) ||
      (outcome == Outcome::kWin && has_repeated && has_drawing_move(next))) {
    return {move, Outcome::kDraw, 0};
  }
  if (!game.rules().has_moves(next.state())) return {move, Outcome::kWin, kBeyondAnyClock};

  // The clock as it will stand when it is next reset.
  const int clock = std::max(game.rules().reversible_plies(next.state()), 1) - 1 + distance;
  const Outcome result = clock <= kFiftyMovePlies || !fifty_moves ? outcome : Outcome::kDraw;
  // While the clock cannot matter the search chooses, as it plays more naturally than the shortest
  // way to a reset does. Some tables round distances down by a ply.
  const bool is_free = outcome == Outcome::kWin ? clock < kFiftyMovePlies && !has_repeated
                                                : clock < kFiftyMovePlies / 2;
  return {move, result, static_cast<int>(outcome) * (kBeyondAnyClock - (is_free ? 0 : clock))};
}

// Adds the fifty-move clock and repetition.
std::vector<RootRanking::Verdict> judge_moves(const GameRecord& game,
                                              std::span<const MoveValue> values, bool fifty_moves) {
  std::vector<RootRanking::Verdict> verdicts;
  for (const MoveValue& value : values) verdicts.push_back(judge_move(game, value, fifty_moves));
  return verdicts;
}

using chess::Position;

// With the fifty-move clock at zero and no castling rights.
template <class Probe, class... More>
unsigned ask_fathom(Probe probe, const Position& position, More... more) {
  using namespace chess;
  const Rights rights = position.rights();
  return probe(position.pieces(kWhite), position.pieces(kBlack), position.pieces(kKing),
               position.pieces(kQueen), position.pieces(kRook), position.pieces(kBishop),
               position.pieces(kKnight), position.pieces(kPawn), 0, 0,
               rights.has_en_passant() ? index(rights.en_passant()) : 0, position.side() == kWhite,
               more...);
}

Outcome outcome_without_clock(unsigned result) {
  return result > TB_DRAW ? Outcome::kWin : result < TB_DRAW ? Outcome::kLoss : Outcome::kDraw;
}

bool describes_move(unsigned result, Move move) {
  const int promotion = chess::is_promotion(move)
                            ? int{chess::kKing} - static_cast<int>(chess::promoted_type(move))
                            : TB_PROMOTES_NONE;
  return Square(TB_GET_FROM(result)) == chess::from_of(move) &&
         Square(TB_GET_TO(result)) == chess::to_of(move) &&
         static_cast<int>(TB_GET_PROMOTES(result)) == promotion;
}

Material material_of(const Position& position) {
  Material men;
  for (Bitboard left = position.occupied(); left != 0;)
    men.push_back(position.piece_on(take_first_square(left)));
  return men;
}

// White is to move and has no capture, so a probe reads this material's table and no other.
Position position_without_captures(const Material& material) {
  for (Random random(1);;) {
    Position position;
    for (const chess::Piece man : material) {
      Square square;
      do {
        square = Square(8 + random.below(48));
      } while (contains(position.occupied(), square));
      position.put(man, square);
    }
    position.finish_setup({}, 1);
    Bitboard attackers = 0;
    for (Bitboard targets = position.pieces(chess::kBlack); targets != 0;) {
      attackers |=
          position.attackers(chess::kWhite, take_first_square(targets), position.occupied());
    }
    if (attackers == 0) return position;
  }
}

// Fathom has one set of tables for the whole process.
class FathomClaim {
 public:
  FathomClaim() {
    if (is_taken_.exchange(true)) throw InputError("other Syzygy tables are in use");
  }
  FathomClaim(const FathomClaim&) = delete;
  FathomClaim& operator=(const FathomClaim&) = delete;
  ~FathomClaim() { is_taken_ = false; }

 private:
  static inline std::atomic<bool> is_taken_{false};
};

// Fathom crashes after tb_free or an empty path, so its tables stay mapped until the next tb_init.
class FathomTables final : public Tablebase {
 public:
  FathomTables(std::string_view folders, Warnings& warnings) : folders_(folders, warnings) {
    if (folders_.tables().empty() || !tb_init(folders_.search_path().c_str())) return;
    for (const TableFile& table : folders_.tables()) {
      if (table.has_wide_map) {
        // Before October 2022 it takes the map's place in bytes for one in words.
        warnings.push_back("skipped the table " + table.path.filename().string() +
                           ": Fathom misreads its 16-bit distances");
      } else if (table.holds_distances) {
        distance_tables_.push_back(table.material);
      } else if (load(table)) {
        ++result_tables_;
        most_men_ = std::max(most_men_, static_cast<int>(table.material.size()));
      } else {
        warnings.push_back("Fathom does not read " + in_quotes(table.path.string()));
      }
    }
    stop_reading_ahead(".rtbw");
  }

  const Rules& rules() const override { return rules_of<Position>(); }
  int most_men() const override { return most_men_; }

  std::optional<Outcome> probe(const PackedState& state, TablebaseUse use) const override {
    const auto position = state.as<Position>();
    const unsigned result =
        covers(position, use) ? ask_fathom(tb_probe_wdl, position) : TB_RESULT_FAILED;
    if (result == TB_RESULT_FAILED) return std::nullopt;
    return result == TB_WIN || result == TB_LOSS || !use.fifty_moves ? outcome_without_clock(result)
                                                                     : Outcome::kDraw;
  }

  RootRanking rank_moves(const GameRecord& game, TablebaseUse use) const override {
    const auto position = game.state().as<Position>();
    if (!covers(position, use)) return {};
    const std::vector<Move> moves = rules().legal_moves(game.state());
    const std::vector<MoveValue> exact = values_with_distances(position, moves);
    return {judge_moves(game, exact.empty() ? values_without_distances(position, moves) : exact,
                        use.fifty_moves),
            !exact.empty()};
  }

  std::string summary() const {
    return "found " + std::to_string(result_tables_) + " WDL and " +
           std::to_string(distance_tables_.size()) + " DTZ Syzygy tables" +
           (most_men_ > 0 ? ", of up to " + std::to_string(most_men_) + " men" : "");
  }

 private:
  // A table's first probe sets it up with no lock, so that is done here, before any search.
  static bool load(const TableFile& table) {
    return ask_fathom(tb_probe_wdl, position_without_captures(table.material)) != TB_RESULT_FAILED;
  }

  bool covers(const Position& position, TablebaseUse use) const {
    const chess::Rights rights = position.rights();
    return count_bits(position.occupied()) <= std::min(most_men_, use.most_men) &&
           (rights.castling_rooks(chess::kWhite) | rights.castling_rooks(chess::kBlack)) == 0;
  }

  // Empty if a table is missing, as is the next.
  std::vector<MoveValue> values_with_distances(const Position& position,
                                               std::span<const Move> moves) const {
    // Fathom reads the distances of this material alone: other moves reset the clock.
    const auto table = std::ranges::find_if(
        distance_tables_, std::bind_front(is_same_material, material_of(position)));
    if (table == distance_tables_.end()) return {};
    std::array<unsigned, TB_MAX_MOVES> results{};
    const std::lock_guard lock(distance_mutex_);
    const unsigned root = ask_fathom(tb_probe_root, position, results.data());
    if (root == TB_RESULT_FAILED) return {};
    // The first probe that needs a file maps it, and a draw may need none.
    if (!random_access_tables_.contains(&*table)) stop_reading_ahead(".rtbz");
    if (TB_GET_DTZ(root) > 1) random_access_tables_.insert(&*table);
    std::vector<MoveValue> values;
    for (const Move move : moves) {
      const auto* result =
          std::ranges::find_if(results, [&](unsigned each) { return describes_move(each, move); });
      if (result == results.end()) return {};
      values.push_back({move, outcome_without_clock(TB_GET_WDL(*result)),
                        static_cast<int>(TB_GET_DTZ(*result))});
    }
    return values;
  }

  static std::vector<MoveValue> values_without_distances(const Position& position,
                                                         std::span<const Move> moves) {
    std::vector<MoveValue> values;
    for (const Move move : moves) {
      const unsigned result = ask_fathom(tb_probe_wdl, after(position, move));
      if (result == TB_RESULT_FAILED) return {};
      const bool is_too_slow = result == TB_CURSED_WIN || result == TB_BLESSED_LOSS;
      values.push_back({move, outcome_without_clock(TB_WIN - result),
                        is_too_slow ? chess::kFiftyMovePlies + 1 : 1});
    }
    return values;
  }

  FathomClaim claim_;
  TableFolders folders_;
  int result_tables_ = 0;
  std::vector<Material> distance_tables_;
  int most_men_ = 0;
  mutable std::mutex distance_mutex_;
  mutable std::set<const Material*> random_access_tables_;
};

}  // namespace

OpenedTables open_tables(std::string_view folders, Warnings& warnings) {
  auto tables = std::make_unique<FathomTables>(folders, warnings);
  OpenedTables opened{nullptr, tables->summary()};
  if (tables->most_men() > 0) opened.tablebase = std::move(tables);
  return opened;
}

}  // namespace foxhound::syzygy
