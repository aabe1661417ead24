#include <gtest/gtest.h>

#include <thread>

#include "eval/registry/catalog.hpp"
#include "tools/play/players/engine_link.hpp"
#include "tools/play/players/session_player.hpp"

namespace foxhound {
namespace {

PlayerSpec player(const PlayerSettings& own, const PlayerSettings& common = {}) {
  return parse_player(common, own, find_game("chess"), "player");
}

TEST(PlayerSettings, BadOnesAreRefused) {
  for (const std::string setting :
       {"nodes", "nodes=0", "colour=red", "movetime=0", "arg=x", "ponder", "depth=0",
        "tunable.none=1", "eval-file=absent", "name=a\nquit"}) {
    EXPECT_THROW(player({setting}), InputError) << setting;
  }
  for (const std::string setting :
       {"tc=", "tc=0", "tc=1+", "tc=0/1", "tc=nan", "tc=1+-1", "tc=1:", "tc=1:2:3", "tc=1,5",
        "tc=inf", "st=0", "st=x", "protocol=gtp", "eval-file=none", "restart=maybe"}) {
    EXPECT_THROW(player({"engine=x", setting}), InputError) << setting;
  }
}

TEST(PlayerSettings, OneGivenTwiceIsRefusedUnlessItOverridesACommonOne) {
  for (const PlayerSettings& twice :
       std::vector<PlayerSettings>{{"nodes=1", "nodes=1"},
                                   {"engine=a", "cmd=b"},
                                   {"st=1", "movetime=5"},
                                   {"option.Hash=1", "option.hash=2"}}) {
    EXPECT_THROW(player(twice), InputError) << twice[1];
    EXPECT_THROW(player({}, twice), InputError) << twice[1];
  }
  EXPECT_EQ(player({"nodes=2"}, {"nodes=1"}).nodes, 2);
  EXPECT_FALSE(player({"tc=inf", "depth=3"}, {"tc=10"}).clock);
  EXPECT_EQ(player({"cmd=x", "arg=1", "arg=1"}).command.size(), 3);
}

TEST(PlayerSettings, AListKeepsTheCommasOfItsValues) {
  EXPECT_EQ(split_settings("name=Doe, J., option.GpuIds=0,1,ponder,arg=a=1,,b=2,"),
            (PlayerSettings{"name=Doe, J.", "option.GpuIds=0,1", "ponder", "arg=a=1,b=2"}));
}

TEST(TimeControls, AreReadAsOtherRunnersSpellThem) {
  const std::pair<std::string, std::string> spellings[] = {
      {"10+0.1", "10+0.1"},   {"40/1:30+1", "40/90+1"}, {"2:00", "120"}, {"0:0.5+.05", "0.5+0.05"},
      {"10s+0.1s", "10+0.1"}, {"inf/60", "60"},         {"0+1", "0+1"},  {"hg30", "*30"},
      {" 3:00 + 2 ", "180+2"}};
  for (const auto& [written, tag] : spellings)
    EXPECT_EQ(TimeControl::parse(written).value_or(TimeControl{}).text(), tag);
  EXPECT_EQ(player({"st=0.25"}).move_time, Milliseconds(250));
}

TEST(TimeControls, ClocksGainIncrementsAndNewPeriods) {
  PlayerSpec spec = player({"engine=x", "tc=2/1+0.25"});
  GameClock clock(spec.clock.value_or(TimeControl{}));
  const GameClock fresh = clock;
  clock.charge_move(Milliseconds(400));
  clock.wait_for_move(Milliseconds(70));
  EXPECT_EQ(go_limits(spec, {clock, fresh}, Side::kFirst),
            " wtime 850 winc 250 btime 1000 binc 250 movestogo 1");
  clock.charge_move(Milliseconds(100));
  spec.speaks_ugi = true;
  spec.depth = 9;
  EXPECT_EQ(go_limits(spec, {fresh, clock}, Side::kSecond),
            " p1time 1000 p1inc 250 p2time 2000 p2inc 250 movestogo 2 depth 9");
  GameClock hourglass({.base = Milliseconds(500), .is_hourglass = true});
  hourglass.wait_for_move(Milliseconds(70));
  EXPECT_EQ(hourglass.left(), Milliseconds(570));
}

TEST(TimeControls, TheShorterOfTheClockAndTheMoveTimeBinds) {
  const GameClock clock({.base = Milliseconds(500)});
  EXPECT_EQ(time_allowed(player({"movetime=10"}), clock, {}), Milliseconds(60));
  EXPECT_EQ(time_allowed(player({"movetime=900", "timemargin=7"}), clock, {}), Milliseconds(507));
  EXPECT_FALSE(time_allowed(player({"depth=1"}), std::nullopt, {}));
}

TEST(Flags, AreADrawAgainstMenThatCanNeverMate) {
  const Rules& rules = find_game("chess").rules();
  const std::pair<std::string, bool> boards[] = {
      {"6k1/8/8/8/8/8/1R6/1K6", true},   {"6kn/8/8/8/8/8/1Q6/1K6", true},
      {"6kn/8/8/8/8/8/1R6/1K6", false},  {"5bk1/8/8/8/8/8/1R6/1K6", true},
      {"5bk1/8/8/8/8/8/1P6/1K6", false}, {"5bk1/8/8/8/8/8/2B5/1K6", false},
      {"5nkn/8/8/8/8/8/8/1K6", false},   {"6k1/7p/8/8/8/8/8/1K6", false}};
  for (const auto& [board, is_draw] : boards) {
    for (const Ending ending : {Ending::kOutOfTime, Ending::kIllegalMove}) {
      Warnings none;
      LiveGame game(rules, {}, 0, {rules.parse_position(board + " w - -", none), {}});
      game.forfeit(ending, "");
      EXPECT_EQ(game.played().result, is_draw && ending == Ending::kOutOfTime
                                          ? GameResult::kDraw
                                          : GameResult::kSecondWins)
          << board;
    }
  }
}

TEST(GpuTurns, NeverGiveOutMoreThanTheCard) {
  GpuTurns turns;
  std::atomic<int> holders = 0;
  std::atomic<int> taken = 0;
  std::vector<std::jthread> players(8);
  for (std::jthread& player : players) {
    player = std::jthread([&] {
      for (int move = 0; move < 50; ++move, ++taken) {
        const GpuTurns::Turn turn(turns, 1.0 / 3);
        EXPECT_LE(++holders, 3);
        std::this_thread::yield();
        --holders;
      }
    });
  }
  players.clear();
  EXPECT_EQ(taken, 400);
}

TEST(SearchInfoTest, FollowsOnlyExactScoresOfTheBestLine) {
  SearchInfo info;
  info.read("string score cp 5");
  info.read("depth 1 score cp 5 lowerbound");
  EXPECT_EQ(info.ply(Move::kNone).bound, Bound::kNone);
  info.read("depth 7 seldepth 9 multipv 1 score mate -2 nodes 80 pv e2e4");
  info.read("depth 8 score cp 1 multipv 2");
  info.read("depth 8 score cp 950 upperbound nodes 90");
  info.read("depth 9 currmove e2e4");
  EXPECT_EQ(info.ply(Move::kNone).score, loss_in(4));
  EXPECT_EQ(info.ply(Move::kNone).depth, 7);
  EXPECT_EQ(info.nodes(), 90);
}

}  // namespace
}  // namespace foxhound
