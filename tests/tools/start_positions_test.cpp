#include "tools/play/stream/start_positions.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <set>

#include "engine/core/game_record.hpp"
#include "eval/chess/net.hpp"
#include "eval/registry/catalog.hpp"

namespace foxhound {
namespace {

constexpr int kOpenings = 300;
constexpr int kPlies = 14;

const Rules& chess_rules() { return find_game("chess").rules(); }

std::vector<Opening> likely_openings(const chess::Policy* policy, bool is_chess960) {
  Random random(1);
  std::vector<Opening> openings;
  while (openings.size() < kOpenings) {
    openings.push_back(
        {is_chess960 ? random_chess960_start(chess_rules(), random) : chess_rules().start(), {}});
    add_likely_moves(openings.back(), chess_rules(), kPlies, policy, random);
  }
  return openings;
}

const chess::Policy* built_in_policy() {
  return chess::net_in(chess::built_in_net().get())->policy();
}

TEST(LikelyMoves, AreLegalAndSafeAndLeadToManyUnfinishedGames) {
  for (const chess::Policy* policy : std::to_array<const chess::Policy*>({built_in_policy(), {}})) {
    for (const bool is_chess960 : {false, true}) {
      std::set<uint64_t> reached;
      size_t plies = 0;
      for (const Opening& opening : likely_openings(policy, is_chess960)) {
        GameRecord game(chess_rules(), opening.start);
        for (const Move move : opening.moves) {
          ASSERT_EQ(std::ranges::count(chess_rules().legal_moves(game.state()), move), 1);
          EXPECT_TRUE(game.state().as<chess::Position>().exchange_gains(move, 0));
          game.play(move);
        }
        EXPECT_FALSE(game.outcome());
        reached.insert(game.state().as<chess::Position>().key());
        plies += opening.moves.size();
      }
      EXPECT_EQ(reached.size(), kOpenings);
      EXPECT_GT(plies, kOpenings * (kPlies - 1));
    }
  }
}

TEST(LikelyMoves, CastleFarMoreOftenWithThePolicy) {
  const auto castlings = [](const chess::Policy* policy) {
    int count = 0;
    for (const Opening& opening : likely_openings(policy, false)) {
      for (const Move move : opening.moves)
        count += chess::kind_of(move) == chess::MoveKind::kCastle ? 1 : 0;
    }
    return count;
  };
  EXPECT_GT(castlings(built_in_policy()), 5 * (castlings(nullptr) + 1));
}

}  // namespace
}  // namespace foxhound
