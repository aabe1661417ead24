#include "protocol/server/dialogue.hpp"

#include <gtest/gtest.h>

#include "engine/core/random.hpp"
#include "engine/search/jobs/cpu_runner.hpp"
#include "eval/registry/catalog.hpp"

namespace foxhound::server {
namespace {

// The test polls, so it needs no waking.
struct RecordedLink final : Link {
  void send(std::string_view lines) override { text.append(lines) += '\n'; }
  bool is_backed_up() const override { return false; }
  void close() override { is_closed = true; }
  void wake_at(Clock::time_point /*time*/) override {}
  std::function<void()> waker() override {
    return [] {};
  }

  int count(std::string_view part) const {
    int found = 0;
    for (size_t at = text.find(part); at != std::string::npos; at = text.find(part, at + 1))
      ++found;
    return found;
  }

  std::string text;
  bool is_closed = false;
};

struct RecordedClient {
  explicit RecordedClient(Services& services) : dialogue(services, link) {}

  void finish() {
    for (dialogue.end_input(); !link.is_closed; dialogue.advance()) std::this_thread::yield();
  }

  RecordedLink link;
  Dialogue dialogue;
  int searches = 0;
};

ChosenRunner one_thread_batches(const GameModule& game, const Job& /*largest*/) {
  return {open_cpu_runner(game, {game.default_profile()}, 1), {}};
}

TEST(Dialogue, EachGoGetsOneMoveWhateverComesAndWhoeverLeaves) {
  constexpr std::string_view kCommands[] = {"go nodes 50",
                                            "go depth 2",
                                            "go movetime 25",
                                            "go infinite",
                                            "go ponder wtime 50 btime 50",
                                            "stop",
                                            "stop",
                                            "ponderhit",
                                            "isready",
                                            "ucinewgame",
                                            "position startpos",
                                            "position fen bad",
                                            "setoption name MultiPV value 2",
                                            "setoption name UCI_Variant value connect4",
                                            "query state"};
  Services services({.open_batches = one_thread_batches, .longest_search = Milliseconds(200)});
  std::vector<std::unique_ptr<RecordedClient>> clients(12);
  Random random(1);
  for (int step = 0; step < 400; ++step) {
    auto& client = clients[random.below(clients.size())];
    if (!client || random.below(30) == 0) client = std::make_unique<RecordedClient>(services);
    const std::string_view command = kCommands[random.below(std::size(kCommands))];
    client->searches += command.starts_with("go") ? 1 : 0;
    client->dialogue.receive(command);
    std::this_thread::sleep_for(std::chrono::microseconds(random.below(1000)));
  }
  for (auto& client : clients) {
    client->finish();
    EXPECT_EQ(client->link.count("bestmove "), client->searches) << client->link.text;
  }
}

struct StuckRunner final : JobRunner {
  size_t appetite() const override { return 1; }
  bool try_submit(const Job& /*job*/) override { return true; }
  bool try_collect(JobResult& /*result*/) override { return false; }
  void wait() override { std::this_thread::sleep_for(Milliseconds(1)); }
};

TEST(Dialogue, ADeviceThatNeverAnswersCostsNoClock) {
  Services services({.open_batches = [](const GameModule&, const Job&) {
    return ChosenRunner{std::make_unique<StuckRunner>(), {}};
  }});
  RecordedClient client(services);
  client.dialogue.receive("position fen 6k1/5ppp/8/8/8/8/8/R3K3 w - - 0 1");
  client.dialogue.receive("go nodes 5000 movetime 30");
  client.finish();
  EXPECT_TRUE(client.link.text.ends_with("bestmove a1a8\n")) << client.link.text;
}

TEST(Dialogue, AGameWhoseDeviceCannotOpenIsPlayedOnTheCpu) {
  Services services({.open_batches = [](const GameModule& game, const Job& largest) {
    if (&game != all_games().front()) throw InputError("the GPU's memory is full");
    return one_thread_batches(game, largest);
  }});
  RecordedClient client(services);
  client.dialogue.receive("setoption name UCI_Variant value connect4");
  client.dialogue.receive("go nodes 300");
  client.finish();
  EXPECT_EQ(client.link.count(" nodes 300 "), 1) << client.link.text;
}

}  // namespace
}  // namespace foxhound::server
