// What must hold in every position of every game.
#include <map>
#include <set>
#include <tuple>

#include "eval/registry/games.hpp"
#include "tests/support/each_game.hpp"
#include "tests/support/playouts.hpp"
#include "tests/support/refusal.hpp"

namespace foxhound {
namespace {

class Playouts : public testing::EachGame {
 protected:
  // Calls `check` with each position of whole random games, the last included, until it has seen
  // `count` or a check has failed.
  template <class Check>
  static void for_positions(int count, Check check) {
    constexpr int kLongestGame = 20'000;
    Random random(1);
    while (count > 0) {
      GameRecord record(rules());
      for (int ply = 0;; ++ply, --count) {
        SCOPED_TRACE(rules().format_position(record.state()));
        check(record.state());
        if (HasFailure()) return;
        if (record.outcome()) break;
        ASSERT_LT(ply, kLongestGame) << "the game does not end";
        record = testing::play_randomly(record, 1, random);
      }
    }
  }

  static std::multiset<Move> move_set(const PackedState& state) {
    const std::vector<Move> moves = rules().legal_moves(state);
    return {moves.begin(), moves.end()};
  }
};

TEST_P(Playouts, APositionSurvivesItsText) {
  for_positions(3000, [](const PackedState& state) {
    const std::string text = rules().format_position(state);
    Warnings warnings;
    const PackedState parsed = rules().parse_position(text, warnings);
    EXPECT_EQ(warnings, Warnings{});
    EXPECT_EQ(rules().format_position(parsed), text);
    EXPECT_EQ(rules().key(parsed), rules().key(state));
    EXPECT_EQ(move_set(parsed), move_set(state));
    EXPECT_EQ(rules().in_check(parsed), rules().in_check(state));
    EXPECT_EQ(rules().is_drawn_by_rule(parsed), rules().is_drawn_by_rule(state));
  });
}

TEST_P(Playouts, AMoveSurvivesItsText) {
  for_positions(2000, [](const PackedState& state) {
    for (const Move move : rules().legal_moves(state)) {
      for (const bool chess960 : {false, true})
        EXPECT_EQ(rules().parse_move(state, rules().format_move(state, move, {chess960})), move);
    }
  });
}

TEST_P(Playouts, MovesAreDistinctAndHandTheTurnOver) {
  for_positions(3000, [](const PackedState& state) {
    const std::multiset<Move> moves = move_set(state);
    EXPECT_EQ(rules().has_moves(state), !moves.empty());
    EXPECT_LE(std::ssize(moves), kMaxMoves);
    for (const Move move : moves) {
      EXPECT_EQ(moves.count(move), 1U);
      EXPECT_TRUE(move > Move::kNone && move < Move::kNull);
      EXPECT_TRUE(rules().is_legal(state, move));
      PackedState child = state;
      rules().play(child, move);
      EXPECT_EQ(rules().side(child), ~rules().side(state));
    }
  });
}

// A table can hand the search any code.
TEST_P(Playouts, OfAllCodesOnlyTheListedMovesAreLegal) {
  for (const GameRecord& record : testing::random_games(rules(), 40, 2)) {
    std::multiset<Move> accepted;
    for (int bits = 0; bits < 1 << kMoveBits; ++bits) {
      if (rules().is_legal(record.state(), Move(bits))) accepted.insert(Move(bits));
    }
    ASSERT_EQ(accepted, move_set(record.state())) << rules().format_position(record.state());
  }
}

TEST_P(Playouts, DistinctPositionsHaveDistinctKeys) {
  // Not the position's text, which may hold counters or the order of the moves.
  using Looks = std::tuple<std::string, Side, std::multiset<Move>>;
  std::map<uint64_t, Looks> seen;
  for_positions(6000, [&](const PackedState& state) {
    const Looks looks{rules().draw(state), rules().side(state), move_set(state)};
    EXPECT_TRUE(seen.try_emplace(rules().key(state), looks).first->second == looks);
  });
  EXPECT_GT(seen.size(), 1000U);
}

TEST_P(Playouts, MoveFactsAreWithinBounds) {
  int checked = 0;
  for_each_game([&]<class Pairing>(Pairing) {
    using G = typename Pairing::State;
    if (Notation<G>::kName != GetParam()) return;
    for_positions(3000, [&](const PackedState& state) {
      for (const Move move : rules().legal_moves(state)) {
        const MoveFacts facts = state.as<G>().facts(move);
        EXPECT_TRUE(facts.slot >= 0 && facts.slot < kMoveSlots) << facts.slot;
        EXPECT_TRUE(facts.prize >= 0 && facts.prize < kPrizes) << facts.prize;
        EXPECT_TRUE(HasNoisyMoves<G> || !facts.noisy);
        ++checked;
      }
    });
  });
  EXPECT_GT(checked, 3000);
}

TEST_P(Playouts, EvaluationsAreWithinBounds) {
  for (const Profile& profile : {game().default_profile(), load_profile(game(), "none")}) {
    for_positions(1000, [&](const PackedState& state) {
      EXPECT_LE(magnitude(points(game().evaluate(state, profile))), points(Score::kMaxEvaluation));
    });
  }
}

TEST_P(Playouts, MistypedTextIsRefusedOrGivesAPlayablePosition) {
  Random random(3);
  int refused = 0;
  for_positions(2000, [&](const PackedState& state) {
    const std::string good = rules().format_position(state) + ' ';
    std::string text = good;
    text.replace(random.below(text.size()), random.below(2), random.below(2),
                 random.below(8) == 0 ? '?' : good[random.below(good.size())]);
    try {
      const GameRecord played = testing::play_randomly(testing::game_at(rules(), text), 4, random);
      const GameRecord read = testing::game_at(rules(), rules().format_position(played.state()));
      EXPECT_EQ(rules().key(read.state()), rules().key(played.state())) << text;
    } catch (const InputError&) {
      Warnings warnings;
      EXPECT_THROW(rules().parse_position(text, warnings), InputError) << text;
      ++refused;
    }
  });
  EXPECT_GT(refused, 0);
  EXPECT_TRUE(testing::is_refused("?!", [] { rules().parse_move(rules().start(), "?!"); }));
}

RUN_FOR_EACH_GAME(Playouts);

}  // namespace
}  // namespace foxhound
