// The vector code for chess moves and the policy, against the plain code.
#include "eval/chess/wide_board.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cstring>

#include "tests/support/chess_playouts.hpp"
#include "tests/support/random_net.hpp"

#ifdef __x86_64__
namespace foxhound::chess {
namespace {

class WideChess : public ::testing::Test {
 protected:
  void SetUp() override {
    if (!cpu_supports(Isa::kVbmi2)) GTEST_SKIP() << "this CPU lacks AVX-512 with VBMI2";
  }

  static std::vector<Position> positions() {
    std::vector<Position> all;
    for (const char* fen : {
             "R6R/3Q4/1Q4Q1/4Q3/2Q4Q/Q4Q2/pp1Q4/kBNN1KB1 w - -",  // 218 moves.
             "k7/8/pppppppp/PPPPPPPP/8/8/8/7K w - -",             // Seven captures each way.
             "k2r4/q5b1/8/2BRP3/r1QKN2r/2NBR3/1b6/3r2b1 w - -",   // Eight pins.
         })
      all.push_back(testing::chess_position(fen));
    for (uint64_t seed = 1; seed <= 20; ++seed) {
      for (const auto& game : testing::eventful_chess_games(80, seed))
        all.insert(all.end(), game.begin(), game.end());
    }
    return all;
  }
};

std::vector<uint32_t> listed(const Position& position, MoveSet set) {
  wide::Moves moves;
  moves.prepare(position);
  std::vector<uint32_t> codes(kMaxSearchedMoves);
  codes.resize(moves.list(position, set, codes.data()));
  std::ranges::sort(codes);
  return codes;
}

TEST_F(WideChess, ListsTheLegalMovesAndThreats) {
  for (const Position& position : positions()) {
    SCOPED_TRACE(testing::fen_of(position));
    std::vector<uint32_t> noisy;
    std::vector<uint32_t> quiet;
    for (const Move move : testing::moves_of(position))
      (position.facts(move).noisy ? noisy : quiet).push_back(code(move));
    std::ranges::sort(noisy);
    std::ranges::sort(quiet);
    ASSERT_EQ(listed(position, MoveSet::kNoisy), noisy);
    ASSERT_EQ(listed(position, MoveSet::kQuiet), quiet);

    wide::Moves moves;
    moves.prepare(position);
    ASSERT_EQ(moves.threats(), position.threats());
    for (Bitboard men = position.pieces(position.side()); men != 0;) {
      const Square from = take_first_square(men);
      for (int to = 0; to < 64; ++to) {
        const Move move = make_move(from, Square(to));
        ASSERT_EQ(moves.is_legal(position, move), position.is_legal(move));
      }
    }
  }
}

TEST_F(WideChess, MakesEveryMoveAsAPositionDoes) {
  for (const Position& position : positions()) {
    std::vector<Move> moves = testing::moves_of(position);
    if (!position.in_check()) moves.push_back(Move::kNull);
    for (const Move move : moves) {
      const Position expected = after(position, move);
      Position played;
      wide::Moves::play(position, move, played);
      ASSERT_EQ(std::memcmp(&played, &expected, sizeof played), 0)
          << testing::fen_of(position) << ", move " << code(move);
    }
  }
}

TEST_F(WideChess, GivesEachQuietMoveItsSlotCheckAndLogit) {
  const Evaluator evaluator(parse_net(testing::RandomNet(128, 1, true, 7).with_policy(8).file()));
  for (const Position& position : positions()) {
    SCOPED_TRACE(testing::fen_of(position));
    std::vector<uint32_t> codes = listed(position, MoveSet::kQuiet);
    const int count = std::min<int>(codes.size(), WideLane::kVector);
    codes.resize(kMaxSearchedMoves, ~0U);
    int slots[WideLane::kVector];
    int checks[WideLane::kVector];
    int logits[WideLane::kVector];
    uint32_t rows[WideLane::kVector] = {};
    wide::Moves::find_slots(position, codes.data(), count, position.check_squares(), slots, checks);
    EXPECT_LT(std::ranges::max(slots), kMoveSlots);

    const MovePriors plain = evaluator.priors(position);
    std::vector<int> expected;
    for (int i = 0; i < count; ++i) {
      const auto move = Move(codes[i]);
      const MoveFacts facts = position.facts(move);
      const Pressure pressure = Position::pressure(move, facts, position.threats());
      ASSERT_EQ(slots[i], facts.slot);
      ASSERT_EQ(checks[i] != 0, position.check_squares().has(facts.slot));
      rows[i] = plain.rows_of(move, facts, pressure);
      expected.push_back(plain.logit(move, facts, pressure));
    }
    wide::Priors(plain).find_logits(rows, count, logits);
    ASSERT_EQ(std::vector(logits, logits + count), expected);
  }
}

TEST_F(WideChess, PicksTheGreatestKeyBelowTheLast) {
  Random random(1);
  std::vector<uint32_t> keys(kMaxSearchedMoves);
  for (int count = 0; count <= 256; ++count) {
    for (uint32_t& key : keys) key = random.next();
    std::vector<uint32_t> sorted(keys.begin(), keys.begin() + count);
    std::ranges::sort(sorted, std::greater());
    sorted.push_back(0);
    uint32_t last = ~0U;
    for (const uint32_t expected : sorted) {
      last = WideLane::greatest_below(keys.data(), count, last);
      ASSERT_EQ(last, expected);
    }
  }
}

}  // namespace
}  // namespace foxhound::chess
#endif
