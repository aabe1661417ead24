#include "tools/play/stream/start_positions.hpp"

#include <algorithm>
#include <cctype>
#include <cmath>

#include "engine/core/game_record.hpp"
#include "engine/games/chess/chess.hpp"

namespace foxhound {
namespace {

std::string random_back_rank(Random& random) {
  for (std::string rank = "rnbqkbnr";;) {
    for (size_t left = rank.size(); left > 1; --left)
      std::swap(rank[left - 1], rank[random.below(left)]);
    const size_t king = rank.find('k');
    if ((rank.find('b') + rank.rfind('b')) % 2 == 1 && rank.find('r') < king &&
        king < rank.rfind('r'))
      return rank;
  }
}

// Nothing if it is illegal, or too lopsided to teach much.
std::optional<chess::Position> draw_ending(Random& random) {
  using namespace chess;
  constexpr PieceType kMen[] = {kPawn,   kPawn,   kPawn, kPawn, kKnight, kKnight,
                                kBishop, kBishop, kRook, kRook, kQueen};
  constexpr int kCounts[] = {1, 2, 2, 2, 2, 3, 3, 3, 4, 4, 5};
  Position position;
  const auto put = [&](Side side, PieceType type) {
    Square square;
    do {
      square = Square(type == kPawn ? 8 + random.below(48) : random.below(64));
    } while (contains(position.occupied(), square));
    position.put(piece_of(side, type), square);
  };
  put(kWhite, kKing);
  put(kBlack, kKing);
  int balance = 0;
  for (int left = kCounts[random.below(std::size(kCounts))]; left > 0; --left) {
    const auto side = Side(random.below(2));
    const PieceType type = kMen[random.below(std::size(kMen))];
    put(side, type);
    balance += side == kWhite ? exchange_value(type) : -exchange_value(type);
  }
  position.finish_setup({}, 1);
  const bool is_legal =
      position.attackers(kWhite, position.king(kBlack), position.occupied()) == 0 &&
      count_bits(position.checkers()) <= 1;
  if (!is_legal || magnitude(balance) > 300 + static_cast<int>(random.below(700)))
    return std::nullopt;
  return position;
}

// Move::kNone if every move loses its exchange.
Move draw_likely_move(const chess::Position& position, const chess::Policy* policy,
                      Random& random) {
  using chess::Policy;
  // Logarithms of how much likelier than a usual quiet move these are.
  constexpr double kEvenCapture = 2;
  constexpr double kWinningCapture = 8;
  constexpr int kSteps = 1 << 24;
  const chess::MovePriors priors(policy, position);
  const Bitboard threats = position.threats();
  Move drawn = Move::kNone;
  double total = 0;
  position.for_each_move([&](Move move) {
    if (!position.exchange_gains(move, 0)) return;
    const MoveFacts facts = position.facts(move);
    const double quiet = priors.logit(move, facts, chess::Position::pressure(move, facts, threats));
    const double noisy = position.exchange_gains(move, 1) ? kWinningCapture : kEvenCapture;
    const double weight =
        std::exp(facts.noisy ? noisy : quiet / (Policy::kActivationOne * Policy::kMoveWeightOne));
    total += weight;
    if (total * random.below(kSteps) < weight * kSteps) drawn = move;
  });
  return drawn;
}

}  // namespace

PackedState random_chess960_start(const Rules& chess, Random& random) {
  const std::string black = random_back_rank(random);
  std::string white = random_back_rank(random);
  std::ranges::transform(white, white.begin(),
                         [](char man) { return static_cast<char>(std::toupper(man)); });
  Warnings none;
  return chess.parse_position(black + "/pppppppp/8/8/8/8/PPPPPPPP/" + white + " w KQkq -", none);
}

PackedState random_ending(const Rules& chess, Random& random) {
  for (;;) {
    const std::optional<chess::Position> position = draw_ending(random);
    if (position && !GameRecord(chess, PackedState::of(*position)).outcome())
      return PackedState::of(*position);
  }
}

void add_likely_moves(Opening& opening, const Rules& chess, int plies, const chess::Policy* policy,
                      Random& random) {
  GameRecord game(chess, opening.start);
  for (const Move move : opening.moves) game.play(move);
  for (; plies > 0; --plies) {
    const Move move = draw_likely_move(game.state().as<chess::Position>(), policy, random);
    if (move == Move::kNone) return;
    game.play(move);
    if (game.outcome()) return;
    opening.moves.push_back(move);
  }
}

int likely_plies_to_vary(size_t positions) {
  constexpr size_t kEnough = 2'000'000;
  constexpr size_t kLikelyMoves = 4;
  int plies = 0;
  for (; positions < kEnough; positions *= kLikelyMoves) ++plies;
  return plies;
}

}  // namespace foxhound
