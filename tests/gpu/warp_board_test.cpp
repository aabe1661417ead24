// Ties the warp's chess board to the engine's rules and to the reference counts.
#include <gtest/gtest.h>

#include "engine/core/text.hpp"
#include "engine/search/node/history.hpp"
#include "eval/registry/catalog.hpp"
#include "gpu/search/warp_games.hpp"
#include "tests/support/playouts.hpp"
#include "tests/support/random_net.hpp"
#include "tests/support/reference_data.hpp"

namespace foxhound::testing {
namespace {

using ChessOnWarp = gpu::WarpGame<Pairing<chess::Position, chess::Evaluator>>;
using ChessBoard = ChessOnWarp::Board;
using FoxOnWarp = gpu::WarpGame<Pairing<fox_and_hounds::Position, fox_and_hounds::Evaluator>>;

template <class Board>
std::vector<Move> warp_moves(const Board& board, MoveSet set) {
  uint32_t codes[kMaxMoves];
  std::vector<Move> moves(board.generate(set, codes));
  std::transform(codes, codes + moves.size(), moves.begin(),
                 [](uint32_t code) { return Move(code); });
  std::ranges::sort(moves);
  return moves;
}

template <class Board>
uint64_t warp_perft(Board& board, int depth) {
  board.prepare_moves();
  uint64_t leaves = 0;
  for (const MoveSet set : {MoveSet::kNoisy, MoveSet::kQuiet}) {
    for (const Move move : warp_moves(board, set)) {
      if (depth > 1) board.push(move);
      leaves += depth > 1 ? warp_perft(board, depth - 1) : 1;
      if (depth > 1) board.pop();
    }
  }
  return leaves;
}

template <class WarpGame>
uint64_t warp_perft_of(std::string_view position, int depth) {
  Warnings warnings;
  const auto memory = std::make_unique<typename WarpGame::Board::Memory>();
  WarpGame::Board::load(*memory,
                        Notation<typename WarpGame::State>::parse_position(position, warnings));
  auto board = WarpGame::board(*memory, nullptr, nullptr, 0);
  return warp_perft(board, depth);
}

TEST(WarpBoard, GivesTheReferenceCounts) {
  check_reference_counts("chess", 120'000, warp_perft_of<ChessOnWarp>);
  check_reference_counts("fox-and-hounds", 200'000, warp_perft_of<FoxOnWarp>);
}

template <MoveSet kSet>
std::vector<Move> rule_moves(const chess::Position& position) {
  std::vector<Move> moves;
  position.for_each_move<kSet>([&](Move move) { moves.push_back(move); });
  std::ranges::sort(moves);
  return moves;
}

void expect_same_position(const ChessBoard& board, const chess::Position& position,
                          Random& random) {
  ASSERT_EQ(board.key(), position.key());
  ASSERT_EQ(board.structure_keys(), position.structure_keys());
  ASSERT_EQ(board.in_check(), position.in_check());
  ASSERT_EQ(board.is_drawn_by_rule(), position.is_drawn_by_rule());
  ASSERT_EQ(board.null_move_is_sound(), position.null_move_is_sound());
  board.prepare_moves();
  ASSERT_EQ(board.threats(), position.threats());
  ASSERT_EQ(warp_moves(board, MoveSet::kNoisy), rule_moves<MoveSet::kNoisy>(position));
  ASSERT_EQ(warp_moves(board, MoveSet::kQuiet), rule_moves<MoveSet::kQuiet>(position));
  for (const Move move : rule_moves<MoveSet::kAll>(position)) {
    ASSERT_TRUE(board.is_legal(move));
    ASSERT_EQ(History::noisy_counter(board.facts(move)),
              History::noisy_counter(position.facts(move)));
    ASSERT_EQ(board.facts(move).noisy, position.facts(move).noisy);
    ASSERT_EQ(board.gives_check(move), position.gives_check(move));
    const int threshold = 100 * (random.below(9) - 4);
    ASSERT_EQ(board.exchange_gains(move, threshold), position.exchange_gains(move, threshold));
    const auto altered = Move(code(move) ^ 1U << random.below(kMoveBits));
    ASSERT_EQ(board.is_legal(altered), position.is_legal(altered)) << code(altered);
  }
}

void expect_same_priors(const gpu::chess_lanes::WarpPriors& on_warp,
                        const chess::MovePriors& on_cpu, const chess::Position& position) {
  for (const Move move : rule_moves<MoveSet::kQuiet>(position)) {
    const MoveFacts facts = position.facts(move);
    const Pressure pressure = chess::Position::pressure(move, facts, position.threats());
    EXPECT_EQ(on_warp.logit(move, facts, pressure), on_cpu.logit(move, facts, pressure));
  }
}

TEST(WarpBoard, AgreesWithTheRulesAndTheEvaluationsAlongRandomGames) {
  const GameModule& game = find_game("chess");
  const Profile turochamp = load_profile(game, "turochamp");
  Profile profile;
  profile.weights = game.parse_weights(RandomNet(384, 8, true, 5, 6).with_policy(1).file());
  const chess::Evaluator evaluator(profile.weights);
  Weights scratch(ChessOnWarp::scratch_bytes(profile.weights.get()) / sizeof(WeightBlock));
  const auto memory = std::make_unique<ChessBoard::Memory>();
  Random random(3);
  for (const char* start :
       {"r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq -",
        "1r3kr1/pppppppp/8/8/8/8/PPPPPPPP/RK1R4 w DAgb -",
        "4k3/pppppppp/8/1P1P1P2/1p1p1p2/8/P1P1P1P1/4K3 w - -",
        "n1n5/PPPk4/8/8/8/8/4Kppp/5N1N b - -", "2b1k3/8/8/3n4/4B3/8/8/4KB2 w - - 80 1"}) {
    for (int round = 0; round < 20; ++round) {
      auto position = game_at(game.rules(), start).state().as<chess::Position>();
      ChessBoard::load(*memory, position);
      ChessBoard board = ChessOnWarp::board(*memory, profile.weights->data(), scratch.data(), 0);
      for (int ply = 0; ply < kJobMaxPly; ++ply) {
        SCOPED_TRACE(Notation<chess::Position>::format_position(position));
        ASSERT_EQ(board.evaluate(ply), game.evaluate(PackedState::of(position), profile));
        ASSERT_EQ(
            ChessOnWarp::board(*memory, turochamp.weights->data(), nullptr, ply).evaluate(ply),
            game.evaluate(PackedState::of(position), turochamp));
        ASSERT_NO_FATAL_FAILURE(expect_same_position(board, position, random));
        expect_same_priors(board.priors(), evaluator.priors(position), position);
        const std::vector<Move> moves = rule_moves<MoveSet::kAll>(position);
        ASSERT_EQ(board.has_moves(), !moves.empty());
        if (moves.empty()) break;
        const Move move = !position.in_check() && random.below(30) == 0
                              ? Move::kNull
                              : moves[random.below(moves.size())];
        board.push(move);
        position.play(move);
      }
    }
  }
}

}  // namespace
}  // namespace foxhound::testing
