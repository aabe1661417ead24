// Chess for one warp, a lane to each man. It is the board policy that ListBoard documents.
#pragma once

#include "engine/games/chess/chess.hpp"
#include "gpu/search/chess/warp_evaluator.hpp"
#include "gpu/search/chess/warp_moves.hpp"

namespace foxhound::gpu::chess_lanes {

template <class Evaluator>
class WarpBoard {
 public:
  using State = Position;
  using Lanes = Warp;

  struct Memory {
    Record records[kJobMaxPly + 1];
  };

  static bool fits(const Position& position) {
    return count_bits(position.pieces(kWhite)) <= kLanesPerSide &&
           count_bits(position.pieces(kBlack)) <= kLanesPerSide;
  }

  FH_HD static void load(Memory& memory, const Position& root) {
    WarpBoard board(memory, Evaluator(nullptr, nullptr), 0);
    board.men_.placements = per_lane([&](int lane) { return man_of_lane(root, lane); });
    board.rights_ = root.rights();
    board.record_position(false, Square{});
    Warp::once([&] { memory.records[0].has_accumulators = false; });
  }

  FH_HD WarpBoard(Memory& memory, Evaluator evaluator, int ply)
      : record_(memory.records + ply), evaluator_(evaluator) {
    reload();
  }

  FH_HD void push(Move move) {
    bool is_double_step = false;
    if (rarely(move == Move::kNull)) {
      rights_.pass_turn(false);
    } else {
      const Piece mover = record_->piece_on(from_of(move));
      const bool captures =
          record_->piece_on(to_of(move)) != Piece::kNone && kind_of(move) != MoveKind::kCastle;
      men_.play(move, mover);
      rights_.update_castling(move, type_of(mover) == kKing);
      rights_.pass_turn(captures || type_of(mover) == kPawn);
      is_double_step = type_of(mover) == kPawn && (index(from_of(move)) ^ index(to_of(move))) == 16;
    }
    ++record_;
    record_position(is_double_step, to_of(move));
  }

  FH_HD void pop() {
    --record_;
    reload();
  }

  FH_HD Side side() const { return rights_.side(); }
  FH_HD uint64_t key() const { return record_->summary.key; }
  FH_HD uint64_t structure_keys() const { return record_->structure_keys; }
  FH_HD int reversible_plies() const { return rights_.clock(); }
  FH_HD bool in_check() const { return record_->summary.checkers != 0; }
  FH_HD Outcome outcome_without_moves() const {
    return in_check() ? Outcome::kLoss : Outcome::kDraw;
  }

  FH_HD bool is_drawn_by_rule() const {
    const bool has_heavy_men = men_.lanes_with(1U << kPawn | 1U << kRook | 1U << kQueen) != 0;
    if (!rarely(!has_heavy_men | (rights_.clock() >= kFiftyMovePlies))) return false;
    if (rights_.clock() >= kFiftyMovePlies) return true;
    return is_insufficient_material(0, men_.squares_of(men_.lanes_with(1U << kKnight)),
                                    men_.squares_of(men_.lanes_with(1U << kBishop)));
  }

  FH_HD bool null_move_is_sound() const {
    return (men_.lanes_with(1U << kKnight | 1U << kBishop | 1U << kRook | 1U << kQueen) &
            lanes_of(side())) != 0;
  }

  // Each lane may ask about a different move.
  FH_HD MoveFacts facts(Move move) const {
    return facts_of(move, record_->piece_on(from_of(move)), record_->piece_on(to_of(move)));
  }

  // Likewise.
  FH_HD bool gives_check(Move move) const {
    return checks_directly(record_->piece_on(from_of(move)), to_of(move),
                           Square(record_->men[kLanesPerSide * index(~side())] % 64),
                           record_->summary.occupied);
  }

  // Likewise, about a different position.
  FH_HD bool can_return_to(int plies_up) const {
    const Summary& earlier = record_[-plies_up].summary;
    return is_one_move_from(earlier.occupied, earlier.key, record_->summary.occupied, key(),
                            rights_, [&](Square square) { return record_->piece_on(square); });
  }

  FH_HD Score evaluate(int ply) const { return evaluator_.evaluate(men_, record_, side(), ply); }
  FH_HD WarpPriors priors() const { return evaluator_.priors(*record_); }

  FH_HD void prepare_moves() const { find_targets(men_, rights_, *record_); }
  FH_HD Bitboard threats() const { return record_->threats; }
  FH_HD bool has_moves() const { return chess_lanes::has_moves(*record_); }
  FH_HD bool is_legal(Move move) const {
    return chess_lanes::is_legal(men_, side(), *record_, move);
  }
  FH_HD int generate(MoveSet set, uint32_t* moves) const {
    return list_moves(side(), *record_, set, moves);
  }

  FH_HD bool exchange_gains(Move move, int threshold) const {
    return exchange_reaches(move, record_->piece_on(from_of(move)), record_->piece_on(to_of(move)),
                            threshold,
                            [&] { return LaneAttackers(men_, move, record_->summary.occupied); });
  }

 private:
  // Each side's king comes first.
  FH_HD static uint32_t man_of_lane(const Position& position, int lane) {
    const Side side = side_of_lane(lane);
    Bitboard men = position.pieces(side, kKing);
    for (int i = 0; i < lane % kLanesPerSide; ++i)
      men = i == 0 ? position.pieces(side) ^ men : men & (men - 1);
    return men == 0 ? kCaptured
                    : placement(position.piece_on(first_square(men)), first_square(men));
  }

  FH_HD void reload() {
    men_.placements = per_lane([&](int lane) -> uint32_t { return record_->men[lane]; });
    rights_ = record_->summary.rights;
  }

  // Sums over the lanes are as cheap as updates would be, so nothing here is incremental.
  FH_HD void record_position(bool is_double_step, Square arrival) {
    const auto keys =
        per_lane([&](int lane) { return geometry().placements[men_.placements[lane]].key; });
    Summary summary;
    summary.occupied = men_.squares_of(kAllLanes);
    if (rarely(is_double_step) &&
        men_.en_passant_moves(side(), en_passant_victim(arrival), summary.occupied) != 0) {
      rights_.set_en_passant(en_passant_victim(arrival));
    }
    summary.key = reduce_xor_64(keys) ^ rights_.key();
    const uint64_t structure_keys = reduce_xor_64(
        per_lane([&](int lane) { return geometry().structure_keys[men_.placements[lane]]; }));
    summary.rights = rights_;
    summary.king = men_.king(side());
    summary.checkers = men_.attackers(summary.king, summary.occupied) & lanes_of(~side());
    Warp::each([&](int lane) {
      record_->men[lane] = static_cast<uint16_t>(men_.placements[lane]);
      memset(record_->board + 2 * lane, index(Piece::kNone), 2);
    });
    Warp::sync();
    Warp::each([&](int lane) {
      if (men_.is_alive(lane)) record_->board[index(men_.square(lane))] = index(men_.piece(lane));
      if (lane == 0) record_->structure_keys = structure_keys;
    });
    Warp::write(record_->summary, summary);
  }

  Record* record_;
  Men men_;
  Rights rights_;
  Evaluator evaluator_;
};

}  // namespace foxhound::gpu::chess_lanes
