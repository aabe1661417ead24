// Valid commands at random moments. It is also the test to run under ThreadSanitizer.
#include <gtest/gtest.h>

#include <sstream>
#include <thread>

#include "engine/core/game_record.hpp"
#include "engine/core/random.hpp"
#include "engine/core/text.hpp"
#include "eval/registry/catalog.hpp"
#include "protocol/console/conversation.hpp"
#include "tests/support/reference_data.hpp"

namespace foxhound::text {
namespace {

// A front end that makes up each command, after a pause, when the engine reads.
class RestlessFrontEnd final : public std::streambuf {
 public:
  RestlessFrontEnd(uint64_t seed, int commands) : random_(seed), commands_left_(commands) {}

  std::vector<GameRecord> searched;  // The position of each `go`.
  int pings = 0;

 private:
  int_type underflow() override {
    if (commands_left_ < 0) return traits_type::eof();
    std::this_thread::sleep_for(std::chrono::microseconds(random_.below(4) * random_.below(2000)));
    line_ = (commands_left_-- > 0 ? next_command() : "stop") + '\n';
    setg(line_.data(), line_.data(), line_.data() + line_.size());
    return traits_type::to_int_type(line_[0]);
  }

  std::string one_of(std::initializer_list<std::string> choices) {
    return choices.begin()[random_.below(choices.size())];
  }

  std::string next_command() {
    if (!std::exchange(has_begun_, true)) return "setoption name Device value cpu";
    switch (random_.below(8)) {
      case 0: ++pings; return "isready";
      case 1: return position();
      case 2: return "setoption name " + setting();
      case 3: return one_of({"ponderhit", "ucinewgame", "d", "eval", "query result", "go perft 3"});
      case 4:
      case 5: return "stop";
      default:
        searched.push_back(game_);
        return "go " + one_of({"infinite", "ponder wtime 90 btime 90", "depth 4", "nodes 900",
                               "movetime 25", "wtime 60 btime 60 movestogo 1", "mate 1 depth 3"});
    }
  }

  std::string setting() {
    const std::string small = std::to_string(1 + random_.below(4));
    const std::string tables = testing::reference_path("syzygy");
    return one_of({"Threads value " + small, "Threads value 3", "Hash value " + small,
                   "MultiPV value " + small, "Clear Hash", "SyzygyPath value " + tables,
                   "SyzygyPath value " + one_of({"<empty>", tables + ":"})});
  }

  std::string position() {
    const Rules& rules = game_.rules();
    const std::string fen = one_of({rules.format_position(rules.start()),
                                    "8/8/4k3/8/3P4/2n5/8/KQ6 w", "8/8/8/3k4/8/8/8/KR6 w"});
    Warnings none;
    game_ = GameRecord(rules, rules.parse_position(fen, none));
    std::string command = "position fen " + fen + " moves";
    for (int plies = random_.below(6); plies > 0 && rules.has_moves(game_.state()); --plies) {
      const std::vector<Move> moves = rules.legal_moves(game_.state());
      const Move move = moves[random_.below(moves.size())];
      command += ' ' + rules.format_move(game_.state(), move, {});
      game_.play(move);
    }
    return command;
  }

  Random random_;
  int commands_left_;
  bool has_begun_ = false;
  GameRecord game_{find_game("chess").rules()};
  std::string line_;
};

TEST(Conversation, EveryGoAtARandomMomentGetsALegalMove) {
  // With --gtest_shuffle, GoogleTest's seed varies; otherwise the test is the same on each run.
  const int seed = GTEST_FLAG_GET(shuffle) ? ::testing::UnitTest::GetInstance()->random_seed() : 1;
  RestlessFrontEnd front_end(seed, 400);
  std::istream input(&front_end);
  std::stringstream output;
  converse(input, [&output](std::string_view text) { output << text; });

  size_t answers = 0;
  int pongs = 0;
  for (std::string line; std::getline(output, line);) {
    pongs += line == "readyok" ? 1 : 0;
    if (!line.starts_with("bestmove ")) continue;
    const GameRecord& game = front_end.searched.at(answers++);
    if (!game.rules().has_moves(game.state())) continue;
    EXPECT_NO_THROW(game.rules().parse_move(game.state(), split_words(line)[1])) << line;
  }
  EXPECT_EQ(answers, front_end.searched.size());
  EXPECT_EQ(pongs, front_end.pings);
}

}  // namespace
}  // namespace foxhound::text
