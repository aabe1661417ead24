#include "protocol/console/conversation.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <sstream>

#include "engine/core/random.hpp"
#include "eval/registry/catalog.hpp"
#include "protocol/service/session/session.hpp"
#include "protocol/uci/report_lines.hpp"
#include "protocol/uci/request_queue.hpp"

namespace foxhound::text {
namespace {

std::vector<std::string> answers_to(const std::string& script) {
  std::istringstream input("setoption name Device value cpu\nsetoption name Hash value 1\n" +
                           script);
  std::stringstream output;
  converse(input, [&output](std::string_view text) { output << text; });
  std::vector<std::string> lines;
  for (std::string line; std::getline(output, line);) lines.push_back(line);
  return lines;
}

int64_t count_starting_with(const std::vector<std::string>& lines, std::string_view start) {
  return std::ranges::count_if(
      lines, [start](const std::string& line) { return line.starts_with(start); });
}

Request request_from(const std::string& line) {
  std::istringstream input(line);
  return read_request(input).value();
}

TEST(Conversation, EveryGoAndIsreadyInARandomScriptGetsOneAnswer) {
  const std::vector<std::string> commands = {
      "go depth 2",
      "go infinite",
      "go ponder nodes 50",
      "go nodes x searchmoves e2e4 zz",
      "go wtime -5 btime 1e30 depth 1 movestogo 0",
      "go mate -3",
      "stop",
      "ponderhit",
      "isready",
      "ucinewgame",
      "position startpos moves e2e4",
      "position fen 8/8 w",
      "position fen k7/2Q5/8/8/8/8/8/K7 b",
      "setoption name UCI_Variant value fox-and-hounds",
      "setoption name UCI_Variant value chess",
      "setoption name MultiPV value 3",
      "setoption name Threads value 2",
      "setoption name Threads value -1",
      "setoption",
      "d",
      "eval",
      "query result",
      "\xFF\x01 what",
  };
  Random random(1);
  for (int round = 0; round < 20; ++round) {
    std::vector<std::string> sent;
    std::string script;
    for (int line = 0; line < 25; ++line) {
      sent.push_back(commands[random.below(commands.size())]);
      script += sent.back() + '\n';
    }
    const std::vector<std::string> answers = answers_to(script);
    EXPECT_EQ(count_starting_with(answers, "bestmove"), count_starting_with(sent, "go")) << script;
    EXPECT_EQ(count_starting_with(answers, "readyok"), count_starting_with(sent, "isready"));
  }
}

TEST(Conversation, AFailedWriteEndsItAndIsThrown) {
  std::istringstream input("setoption name Device value cpu\ngo depth 100\nisready\n");
  const auto refuse = [](std::string_view /*text*/) { throw std::runtime_error("full"); };
  EXPECT_THROW(converse(input, refuse), std::runtime_error);
}

TEST(RequestQueue, StopReachesEarlierTasksOnly) {
  RequestQueue queue;
  const Request earlier = request_from("go infinite");
  const Request later = request_from("go infinite");
  queue.receive(earlier);
  queue.receive(request_from("stop"));
  queue.receive(later);
  EXPECT_TRUE(earlier.task->signals.stop);
  EXPECT_FALSE(later.task->signals.stop);
}

TEST(RequestQueue, IsreadyWaitsForAStoppedTaskButNotForARunningOne) {
  RequestQueue queue;
  const Request ping = request_from("isready");
  queue.receive(request_from("go infinite"));
  EXPECT_FALSE(queue.receive(ping));
  EXPECT_TRUE(queue.pop().task);
  EXPECT_EQ(queue.begin_task(), 1U);
  EXPECT_TRUE(queue.receive(ping));
  queue.receive(request_from("stop"));
  EXPECT_FALSE(queue.receive(ping));
}

TEST(GoRequest, TakesTheClockOfTheSideToMove) {
  GameRecord game(find_game("chess").rules());
  game.play(game.rules().parse_move(game.state(), "e2e4"));
  for (const char* words : {"binc 7 searchmoves e7e5 e7e5 c7c5 btime 900.5 wtime 5 winc 1",
                            "p1time 5 p2time 900 p1inc 1 p2inc 7 searchmoves e7e5 c7c5"}) {
    Warnings warnings;
    const SearchLimits limits = limits_of(parse_go(words), game, warnings);
    EXPECT_EQ(limits.time_left, Milliseconds(900));
    EXPECT_EQ(limits.increment, Milliseconds(7));
    EXPECT_EQ(limits.root_moves.size(), 2U);
    EXPECT_TRUE(warnings.empty());
  }
}

TEST(ReportLines, TheGpuLineComesFirstAndItsNodesAreInTheTotal) {
  const Session session(nullptr);
  const GameRecord& game = session.position();
  SearchReport report;
  report.lines = {
      {Score(31), Bound::kLower, Depth(9), {game.rules().parse_move(game.state(), "e2e4")}}};
  report.selective_depth = 12;
  report.nodes = 1000;
  report.elapsed = Milliseconds(500);
  report.offload = OffloadCounts{4000, 3, 20, 7, Depth(11)};
  EXPECT_EQ(info_lines(report, session),
            "info string gpu nodes 4000 depth 11 received 20 used 7 sent 3\n"
            "info depth 9 seldepth 12 multipv 1 score cp 31 lowerbound nodes 5000 nps 10000 "
            "hashfull 0 time 500 pv e2e4");
}

}  // namespace
}  // namespace foxhound::text
