#include "tools/play/match/match.hpp"

#include <gtest/gtest.h>

#include <thread>

#include "tools/play/match/gpu_turns.hpp"

#include "engine/search/jobs/cpu_runner.hpp"
#include "eval/registry/catalog.hpp"
#include "tests/support/scratch_folder.hpp"
#include "tools/play/match/engine_games.hpp"
#include "tools/play/match/engine_text.hpp"

namespace foxhound {
namespace {

TEST(MatchStatistics, EqualWhatFastchessPrinted) {
  struct Printed {
    Pentanomial pairs;
    double elo, elo_error, nelo, nelo_error, los_percent;
    Sprt sprt;
    double llr;
  };
  const auto logistic = [](double elo0, double elo1) {
    return Sprt{.elo0 = elo0, .elo1 = elo1, .model = Sprt::Model::kLogistic};
  };
  const Printed reports[] = {
      {{1, 3, 10, 4, 2}, 26.11, 74.90, 38.26, 107.67, 75.70, {0, 5}, 0.06},
      {{4, 10, 27, 10, 9}, 29.02, 48.24, 37.82, 62.16, 88.34, logistic(-3, 5), 0.38},
      {{130, 5200, 12012, 5455, 160}, 2.38, 1.61, 4.70, 3.18, 99.81, {0, 2}, 2.81},
      {{130, 5200, 12012, 5455, 160}, 2.38, 1.61, 4.70, 3.18, 99.81, logistic(0, 3), 3.92},
      {{410, 1800, 3300, 1651, 380}, -4.81, 3.67, -7.28, 5.54, 0.51, {-5, 0}, -2.98},
      {{0, 12, 140, 61, 1}, 41.60, 13.00, 106.36, 32.92, 100, {0, 10}, 2.86},
      {{1, 0, 3, 20, 200}, 584.16, 83.20, 1034.60, 32.17, 100, {0, 5}, 4.34},
      {{0, 61, 140, 12, 1}, -38.31, 13.16, -96.66, 32.92, 0, logistic(-10, 20), -17.09},
  };
  constexpr double kRounding = 0.005;
  for (const Printed& report : reports) {
    const Strength strength = estimate_strength(report.pairs);
    EXPECT_NEAR(strength.elo.value, report.elo, kRounding);
    EXPECT_NEAR(strength.elo.error, report.elo_error, kRounding);
    EXPECT_NEAR(strength.normalized_elo.value, report.nelo, kRounding);
    EXPECT_NEAR(strength.normalized_elo.error, report.nelo_error, kRounding);
    EXPECT_NEAR(100 * strength.likelihood_of_superiority, report.los_percent, kRounding);
    EXPECT_NEAR(report.sprt.log_likelihood_ratio(report.pairs), report.llr, kRounding);
  }
  EXPECT_NEAR(Sprt().upper_bound(), 2.94, kRounding);
}

class MatchTest : public ::testing::Test {
 protected:
  PlayerSpec player(const std::vector<std::string>& settings) const {
    return parse_player(settings, game_, "player");
  }

  // An engine in a few lines of shell, which runs `on_go` for each search.
  PlayerSpec fake_engine(const std::string& on_go, const std::string& limit = "nodes=1") const {
    return player({"engine=sh", "arg=-c", limit,
                   "arg=while read -r word rest; do case $word in uci) echo uciok;;"
                   " isready) echo readyok;; quit) exit;; go) " +
                       on_go + ";; esac; done"});
  }

  MatchScore play_inside(MatchSettings settings, int threads) {
    Match match(std::move(settings), openings_, warn_);
    const Job jobs[] = {player({"nodes=300"}).job(0), player({"nodes=1"}).job(0)};
    const auto runner = open_cpu_runner(game_, {load_profile(game_, "none")}, threads);
    play_games(game_.rules(), {.win_plies = 2, .win_score = 300, .max_plies = 40}, *runner, jobs,
               match);
    match.save();
    return match.score();
  }

  MatchScore play_outside(const PlayerSpec& first, Milliseconds timeout = Milliseconds(20'000)) {
    MatchSettings settings;
    settings.pairs = 2;
    Match match(settings, openings_, warn_);
    play_engine_games(game_, {{first, player({"nodes=1"})}, {}, {.timeout = timeout}, 2}, match);
    return match.score();
  }

  MatchSettings resumable(uint64_t pairs, const std::string& identity = "same") const {
    MatchSettings settings;
    settings.pairs = pairs;
    settings.pgn_path = folder_.path("pgn");
    settings.state.emplace(folder_.path("state"), MatchIdentity{{"first", identity}});
    return settings;
  }

  const GameModule& game_ = find_game("chess");
  Openings openings_{game_.rules(), {}, 4, 1};
  ScratchFolder folder_;
  std::vector<std::string> warnings_;
  Warn warn_ = [&](std::string_view message) { warnings_.emplace_back(message); };
};

TEST_F(MatchTest, PairsCountInOrderAndForTheFirstPlayer) {
  Match match({}, openings_, warn_);
  const auto finish = [&](uint64_t number, GameResult result) {
    PlayedGame played;
    played.number = number;
    played.result = result;
    match.finish(played);
  };
  const GameOrder first = match.next_game().value_or(GameOrder());
  const GameOrder second = match.next_game().value_or(GameOrder());
  EXPECT_EQ(first.opening.moves, second.opening.moves);
  EXPECT_EQ(first.players, (std::array<uint8_t, 2>{0, 1}));
  EXPECT_EQ(second.players, (std::array<uint8_t, 2>{1, 0}));
  finish(3, GameResult::kFirstWins);
  finish(2, GameResult::kDraw);
  finish(0, GameResult::kFirstWins);
  EXPECT_EQ(count_pairs(match.score().pairs), 0);
  finish(1, GameResult::kSecondWins);
  EXPECT_EQ(match.score(), (MatchScore{{0, 1, 0, 0, 1}, {1, 1, 2}}));
}

TEST_F(MatchTest, ATestAcceptsTheStrongerPlayerWhateverTheThreads) {
  MatchSettings settings;
  settings.sprt = Sprt{0, 100};
  const MatchScore score = play_inside(settings, 1);
  EXPECT_EQ(settings.sprt->verdict(score.pairs), Sprt::Verdict::kH1);
  EXPECT_EQ(play_inside(settings, 2), score);
}

TEST_F(MatchTest, AResumedMatchEqualsAnUnbrokenOne) {
  const MatchScore unbroken = play_inside(resumable(5), 2);
  const size_t pgn_size = folder_.read("pgn").size();
  folder_.write("pgn", "");
  folder_.write("state", "");
  EXPECT_EQ(count_pairs(play_inside(resumable(2), 1).pairs), 2);
  EXPECT_EQ(play_inside(resumable(5), 1), unbroken);
  EXPECT_EQ(folder_.read("pgn").size(), pgn_size);
}

TEST_F(MatchTest, OtherStatesAreRefusedAndUntouched) {
  play_inside(resumable(1), 1);
  EXPECT_THROW(Match(resumable(1, "other"), openings_, warn_), InputError);
  const std::string good = folder_.read("state");
  std::string edited = good;
  edited.insert(edited.find("pairs ") + 6, "7");
  for (const std::string& text :
       {edited, good.substr(0, 40), std::string("notes\n"), std::string("foxhound-match 2\n")}) {
    folder_.write("state", text);
    EXPECT_THROW(Match(resumable(1), openings_, warn_), InputError);
    EXPECT_EQ(folder_.read("state"), text);
  }
}

TEST_F(MatchTest, AFaultyEngineForfeitsEachGameAndIsRestarted) {
  const std::pair<PlayerSpec, std::string> faults[] = {
      {fake_engine("exit 3"), "it exited"},
      {fake_engine("echo bestmove a1a1"), "it played"},
      {fake_engine("echo bestmove 0000"), "it played"},
      {fake_engine("echo bestmove"), "it played"},
      {fake_engine(":", "tc=0.01"), "it ran out of time"},
      {fake_engine("exec yes info depth 1", "tc=0.01"), "it ran out of time"},
      {fake_engine("exec cat /dev/zero"), "over 1 MiB"},
  };
  for (const auto& [engine, fault] : faults) {
    warnings_.clear();
    EXPECT_EQ(play_outside(engine), (MatchScore{{2, 0, 0, 0, 0}, {4, 0, 0}, {4, 0}})) << fault;
    for (const std::string& warning : warnings_) EXPECT_NE(warning.find(fault), std::string::npos);
  }
  EXPECT_EQ(play_outside(fake_engine(":"), Milliseconds(1000)).forfeits[0], 4);
}

TEST_F(MatchTest, AnEngineThatCannotPlayIsAnError) {
  PlayerSpec unheard = fake_engine("exit");
  unheard.options.emplace_back("Hash", "1");
  for (const PlayerSpec& engine :
       {player({"engine=" + folder_.path("absent")}), player({"engine=true"}), unheard}) {
    EXPECT_THROW(play_outside(engine), InputError);
  }
}

TEST_F(MatchTest, BadPlayersAreRefused) {
  for (const std::string setting : {"nodes", "nodes=0", "colour=red", "movetime=0", "arg=x",
                                    "tunable.none=1", "eval-file=absent", "name=a\nquit"}) {
    EXPECT_THROW(player({setting}), InputError) << setting;
  }
  for (const std::string setting :
       {"tc=", "tc=0", "tc=1+", "tc=0/1", "tc=nan", "tc=1+-1", "protocol=gtp", "eval-file=none"}) {
    EXPECT_THROW(player({"engine=x", setting}), InputError) << setting;
  }
}

TEST_F(MatchTest, ClocksGainIncrementsAndNewPeriods) {
  PlayerSpec spec = player({"engine=x", "tc=2/1+0.25"});
  GameClock clock(TimeControl::parse("2/1+0.25"));
  const GameClock fresh = clock;
  clock.charge_move(Milliseconds(400));
  EXPECT_EQ(go_command(spec, {clock, fresh}, Side::kFirst),
            "go wtime 850 winc 250 btime 1000 binc 250 movestogo 1");
  clock.charge_move(Milliseconds(100));
  spec.speaks_ugi = true;
  EXPECT_EQ(go_command(spec, {fresh, clock}, Side::kSecond),
            "go p1time 1000 p1inc 250 p2time 2000 p2inc 250 movestogo 2");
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

TEST(SearchInfoTest, FollowsOnlyTheBestLine) {
  SearchInfo info;
  info.read("string score cp 5");
  EXPECT_FALSE(info.ply.is_scored);
  info.read("depth 7 seldepth 9 multipv 1 score mate -2 nodes 80 pv e2e4");
  info.read("depth 8 score cp 1 multipv 2");
  EXPECT_EQ(info.ply.score, loss_in(4));
  EXPECT_EQ(info.ply.depth, 7);
  EXPECT_EQ(info.nodes, 80);
}

}  // namespace
}  // namespace foxhound
