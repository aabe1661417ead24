#include "tools/play/match/event.hpp"

#include <gtest/gtest.h>

#include <set>

#include "book/io/bytes.hpp"
#include "eval/registry/catalog.hpp"
#include "tests/support/scratch_folder.hpp"
#include "tools/play/players/play_setup.hpp"

namespace foxhound {
namespace {

uint64_t final_key(const Rules& rules, const Opening& opening) {
  PackedState state = opening.start;
  for (const Move move : opening.moves) rules.play(state, move);
  return rules.key(state);
}

class EventTest : public ::testing::Test {
 protected:
  PlayerSpec player(const PlayerSettings& settings) const {
    return parse_player({}, settings, game_, "player");
  }

  // An engine in a few lines of shell, which runs `on_go` for each search.
  PlayerSpec fake_engine(const std::string& on_go, const std::string& limit = "nodes=1") const {
    return player({"engine=sh", "arg=-c", limit,
                   "arg=while read -r word rest; do case $word in uci) echo uciok;;"
                   " isready) echo readyok;; quit) exit;; go) " +
                       on_go + ";; esac; done"});
  }

  EventSettings between(const std::vector<int>& nodes, uint64_t pairs) const {
    EventSettings settings;
    for (const int limit : nodes)
      settings.play.players.push_back(player({"eval-file=none", "nodes=" + std::to_string(limit)}));
    settings.play.adjudication = {.win_plies = 2, .win_score = 300, .max_plies = 40};
    settings.play.device.choice = DeviceChoice::kCpu;
    settings.pairs = pairs;
    return settings;
  }

  EventSettings resumable(uint64_t pairs, const std::vector<int>& nodes = {300, 1}) const {
    EventSettings settings = between(nodes, pairs);
    settings.pgn_path = folder_.path("pgn");
    settings.state_path = folder_.path("state");
    return settings;
  }

  std::vector<MatchScore> play(EventSettings settings, int threads = 1) {
    settings.play.device.threads = threads;
    Event event(std::move(settings), openings_, warn_);
    event.play(game_);
    return event.scores();
  }

  MatchScore play_outside(const PlayerSpec& first, Milliseconds timeout = Milliseconds(20'000)) {
    EventSettings settings = between({1, 1}, 2);
    settings.play.players[0] = first;
    settings.play.patience.timeout = timeout;
    settings.play.concurrency = 2;
    return play(settings).front();
  }

  const GameModule& game_ = find_game("chess");
  Openings openings_{game_.rules(), {}, 4, 1};
  ScratchFolder folder_;
  std::vector<std::string> warnings_;
  Warn warn_ = [&](std::string_view message) { warnings_.emplace_back(message); };
};

TEST_F(EventTest, PairsCountInOrderAndForTheFirstPlayer) {
  Event match(between({1, 1}, 9), openings_, warn_);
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
  EXPECT_EQ(count_pairs(match.scores()[0].pairs), 0);
  finish(1, GameResult::kSecondWins);
  EXPECT_EQ(match.scores()[0], (MatchScore{{0, 1, 0, 0, 1}, {1, 1, 2}}));
}

TEST_F(EventTest, ATestAcceptsTheStrongerPlayerWhateverTheThreads) {
  EventSettings settings = between({300, 1}, 1000);
  settings.sprt = Sprt{0, 100};
  const std::vector<MatchScore> scores = play(settings);
  EXPECT_EQ(settings.sprt->verdict(scores[0].pairs), Sprt::Verdict::kH1);
  EXPECT_EQ(play(settings, 2), scores);
}

// The players are equal, but as at fixed nodes the same start always gives the same game.
TEST_F(EventTest, ATestOfEqualPlayersKeepsItsErrorRateWithAShortBook) {
  constexpr int kTests = 400;
  constexpr GameResult kResults[] = {GameResult::kFirstWins, GameResult::kFirstWins,
                                     GameResult::kDraw, GameResult::kDraw, GameResult::kSecondWins};
  EventSettings settings = between({1, 1}, 100'000);
  settings.sprt = Sprt{0, 100};
  for (const int random_plies : {0, 8}) {
    int passed = 0;
    for (uint64_t seed = 1; seed <= kTests; ++seed) {
      const Openings openings(game_.rules(), {}, random_plies, seed);
      Event match(settings, openings, warn_);
      while (const std::optional<GameOrder> order = match.next_game()) {
        Random luck(final_key(game_.rules(), order->opening) + 2 * seed + order->players[0]);
        PlayedGame played;
        played.number = order->number;
        played.result = kResults[luck.below(std::size(kResults))];
        match.finish(played);
      }
      passed += settings.sprt->verdict(match.scores()[0].pairs) == Sprt::Verdict::kH1 ? 1 : 0;
    }
    RecordProperty("passed_with_random_plies_" + std::to_string(random_plies), passed);
    EXPECT_GT(passed, 0);
    EXPECT_LE(passed, kTests * settings.sprt->alpha);
  }
}

TEST(FreshOpeningsTest, NeverEndInTheSamePosition) {
  for (const char* name : {"chess", "connect4", "fox-and-hounds"}) {
    const Rules& rules = find_game(name).rules();
    for (const int random_plies : {0, 1}) {
      const Openings openings(rules, {{rules.start()}, {rules.start()}}, random_plies, 1);
      FreshOpenings fresh(openings);
      std::set<uint64_t> keys;
      for (uint64_t number = 0; number < 500; ++number)
        keys.insert(final_key(rules, fresh.at(number).value_or(Opening{rules.start(), {}})));
      EXPECT_EQ(keys.size(), 500) << name;
    }
  }
}

TEST_F(EventTest, EndsWhenNoNewOpeningExists) {
  Warnings none;
  // White's one move takes the last man but the kings.
  openings_ = {
      game_.rules(), {{game_.rules().parse_position("k7/8/8/8/8/8/6q1/7K w - -", none)}}, 0, 1};
  EXPECT_EQ(count_pairs(play(between({1, 1}, 5))[0].pairs), 1);
  ASSERT_EQ(warnings_.size(), 1);
  EXPECT_NE(warnings_[0].find("no new opening"), std::string::npos);
}

TEST_F(EventTest, AResumedMatchEqualsAnUnbrokenOne) {
  openings_ = {game_.rules(), {}, 0, 1};
  const std::vector<MatchScore> unbroken = play(resumable(5), 2);
  const size_t pgn_size = folder_.read("pgn").size();
  folder_.write("pgn", "");
  folder_.write("state", "");
  EXPECT_EQ(count_pairs(play(resumable(2))[0].pairs), 2);
  EXPECT_EQ(play(resumable(5)), unbroken);
  EXPECT_EQ(folder_.read("pgn").size(), pgn_size);
}

TEST_F(EventTest, AnAddedPlayerGivesTheResultsOfAWholeEvent) {
  const std::vector<MatchScore> whole = play(between({300, 1, 50}, 3));
  play(resumable(2));
  EXPECT_EQ(play(resumable(3, {300, 1, 50})), whole);
  EXPECT_THROW(play(resumable(3)), InputError);
  EXPECT_THROW(play(resumable(3, {300, 50, 1, 9})), InputError);
}

TEST_F(EventTest, PairingsThatTakeTurnsAsOnAGpuGiveTheSameResults) {
  const EventSettings settings = between({300, 1, 50}, 3);
  Event event(settings, openings_, warn_);
  for (size_t number = 0; number < event.pairings().size(); ++number) {
    const auto [first, second] = event.pairings()[number];
    event.confine_to(number);
    PlayerBatch(game_, settings.play, {first, second}, settings.play.device).play(event);
  }
  EXPECT_EQ(event.scores(), play(settings));
}

TEST_F(EventTest, OtherStatesAreRefusedAndUntouched) {
  play(resumable(1));
  EXPECT_THROW(play(resumable(1, {300, 2})), InputError);
  const std::string good = folder_.read("state");
  std::string edited = good;
  edited.insert(edited.find("pairs ") + 6, "7");
  for (const std::string& text :
       {edited, good.substr(0, 40), std::string("notes\n"), std::string("foxhound-match 3\n")}) {
    folder_.write("state", text);
    EXPECT_THROW(play(resumable(1)), InputError);
    EXPECT_EQ(folder_.read("state"), text);
  }
}

TEST_F(EventTest, WhatAKilledRunWroteButDidNotCountIsTakenBack) {
  play(resumable(1));
  const std::string one_pair = folder_.read("pgn");
  // The state as it is while a write of up to 900 bytes is under way.
  std::string state = folder_.read("state");
  state.replace(state.find('\n', state.find("\npgn ") + 1) - 1, 1, "900");
  state.erase(state.find("checksum"));
  state += "checksum " + std::to_string(checksum(state)) + "\n";
  folder_.write("state", state);
  folder_.write("pgn", "[Note \"edited\"]\n" + one_pair);
  EXPECT_THROW(play(resumable(1)), InputError);
  folder_.write("pgn", one_pair + "[Event \"torn");
  play(resumable(1));
  EXPECT_EQ(folder_.read("pgn"), one_pair);
}

TEST_F(EventTest, AFaultyEngineForfeitsEachGameAndIsRestarted) {
  const std::pair<PlayerSpec, std::string> faults[] = {
      {fake_engine("exit 3"), "it exited"},
      {fake_engine("echo bestmove a1a1"), "it played"},
      {fake_engine("echo bestmove 0000"), "it played"},
      {fake_engine("echo bestmove"), "it played"},
      {fake_engine(":", "tc=0.01"), "it ran out of time"},
      {fake_engine(":", "movetime=10"), "it ran out of time"},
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

TEST_F(EventTest, AnEngineThatCannotPlayIsAnError) {
  PlayerSpec unheard = fake_engine("exit");
  unheard.options.emplace_back("Hash", "1");
  for (const PlayerSpec& engine :
       {player({"engine=" + folder_.path("absent")}), player({"engine=sh", "dir=absent"}),
        player({"engine=true"}), unheard}) {
    EXPECT_THROW(play_outside(engine), InputError);
  }
}

}  // namespace
}  // namespace foxhound
