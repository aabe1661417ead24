#include "tools/play/policy/examples.hpp"

#include <atomic>
#include <future>

#include "engine/search/jobs/run_job.hpp"
#include "eval/registry/catalog.hpp"
#include "tools/play/games/game_loop.hpp"
#include "tools/play/stream/start_positions.hpp"

namespace foxhound {
namespace {

// Plays one thread's games, and listens to their searches.
class ExamplePlayer final : public MoveListener {
 public:
  ExamplePlayer(const Profile& profile, uint64_t nodes) : worker_(chess_.make_worker(profile)) {
    player_.node_limit = nodes;
    player_.series.turn = 1;
    links_.table = &table_;
    links_.tuned = Tuned(&profile.tunables);
    links_.listener = this;
    links_.listened_depth = Depth::kZero;
  }

  std::vector<PolicyExample> play(uint64_t seed, std::span<const BookPosition> book) {
    constexpr Adjudication kAdjudication{.win_plies = 4, .win_score = 400, .max_plies = 100};
    random_ = Random(seed);
    LiveGame game(chess_.rules(), kAdjudication, 0, draw_opening(book));
    const PrivateSizes sizes = PrivateSizes::of(player_);
    table_.reset(sizes.buckets);
    counters_.assign(History::counters_for(sizes.continuation), 0);
    links_.history = History(counters_.data(), sizes.continuation);
    while (!game.is_over()) play_result(game, search(job_for(game, player_)));
    return std::exchange(examples_, {});
  }

  void searched(const CpuStack& stack, int ply, Score score, uint64_t /*nodes*/) override {
    const Frame& node = stack.at(ply).frame;
    if (score <= node.window.alpha || node.has(Frame::kInCheck | Frame::kMoveIsNoisy)) return;
    // Near the leaves almost any first move succeeds, and the examples are many and alike.
    if (node.depth < Depth(3) && (node.move_count == 1 || random_.below(3) != 0)) return;
    PolicyExample& example = examples_.emplace_back(PolicyExample{root_, node.move});
    for (int i = 0; i < ply; ++i) example.position.play(stack.at(i).frame.move);
  }

 private:
  Opening draw_opening(std::span<const BookPosition> book) {
    const Rules& rules = chess_.rules();
    const auto after = [&](const PackedState& start, int random_plies) {
      return Openings(rules, {{start}}, random_plies, random_.next()).at(0);
    };
    if (random_.below(8) == 0) return after(random_chess960_start(rules, random_), 5);
    return book.empty() ? after(rules.start(), 5)
                        : after(book[random_.below(book.size())].state, 1);
  }

  JobResult search(const Job& job) {
    root_ = job.state.as<chess::Position>();
    table_.next_generation();
    return run_job(job, *worker_, *stack_, links_);
  }

  const GameModule& chess_ = find_game("chess");
  std::unique_ptr<Worker> worker_;
  std::unique_ptr<CpuStack> stack_ = std::make_unique<CpuStack>();
  Table table_{sizeof(TableBucket)};
  std::vector<int16_t> counters_;
  WorkerLinks links_;
  Job player_;
  Random random_{0};
  chess::Position root_;
  std::vector<PolicyExample> examples_;
};

}  // namespace

std::vector<PolicyExample> play_for_examples(const Profile& profile, const PolicyGames& games) {
  std::vector<std::vector<PolicyExample>> by_game(games.count);
  std::atomic<uint64_t> next = 0;
  std::vector<std::future<void>> threads(games.threads);
  for (auto& thread : threads) {
    thread = std::async(std::launch::async, [&] {
      const auto player = std::make_unique<ExamplePlayer>(profile, games.nodes);
      for (uint64_t game = next++; game < games.count; game = next++)
        by_game[game] = player->play(mix_bits(mix_bits(games.seed) + game), games.book);
    });
  }
  for (auto& thread : threads) thread.get();

  Random random(games.seed);
  std::vector<PolicyExample> examples;
  for (auto& game : by_game) {
    for (const PolicyExample& example : std::exchange(game, {})) {
      examples.push_back(example);
      std::swap(examples.back(), examples[random.below(examples.size())]);
    }
  }
  return examples;
}

}  // namespace foxhound
