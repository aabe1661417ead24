#include "tools/play/players/engine_games.hpp"

#include <algorithm>
#include <atomic>
#include <future>
#include <mutex>

#include "engine/search/jobs/cpu_runner.hpp"
#include "tools/play/players/session_player.hpp"

namespace foxhound {
namespace {

// The search that two batched players would use, on one CPU thread.
class BatchedContestant final : public Contestant {
 public:
  BatchedContestant(const PlayerSpec& spec, const GameModule& game)
      : limits_(spec.job(0)), runner_(open_cpu_runner(game, {spec.profile}, 1)) {}

  void prepare(const Opening& /*opening*/, const Variation* variation) override {
    limits_.series.turn = 1;
    if (variation != nullptr) limits_.tunables.set(variation->tunables);
  }

  Clock::duration move(LiveGame& game, const GameClocks& /*clocks*/) override {
    const Clock::time_point start = Clock::now();
    while (!runner_->try_submit(job_for(game, limits_))) runner_->wait();
    JobResult result;
    while (!runner_->try_collect(result)) runner_->wait();
    ++limits_.series.turn;
    play_result(game, result);
    return Clock::now() - start;
  }

 private:
  Job limits_;
  std::unique_ptr<JobRunner> runner_;
};

class EngineGames {
 public:
  EngineGames(const GameModule& game, const PlaySetup& setup, Organiser& organiser)
      : game_(game), setup_(setup), organiser_(organiser) {}

  // Players inside the process open before any game starts and close after all have ended, as
  // allocating or freeing GPU memory would stall the other games.
  bool run() {
    std::vector<Board> boards;
    while (std::ssize(boards) < setup_.concurrency) {
      std::optional<GameOrder> order = organiser_.next_game();
      if (!order) break;
      boards.push_back({std::move(order), {}});
    }
    DeviceSettings device{.choice = setup_.device.choice, .gpus = setup_.device.gpus};
    device.gpus.share /= static_cast<double>(boards.size());
    on_each(boards, [&](Board& board) {
      for (const PlayerSpec& spec : setup_.players) board.contestants.push_back(open(spec, device));
      for (const uint8_t player : board.order->players) board.contestants[player]->warm_up();
    });
    on_each(boards, [&](Board& board) { serve(board); });
    const bool has_gpu =
        !boards.empty() && std::ranges::any_of(boards[0].contestants, &Contestant::has_gpu);
    on_each(boards, [](Board& board) { board.contestants.clear(); });
    return has_gpu;
  }

 private:
  using Contestants = std::vector<std::unique_ptr<Contestant>>;  // By player.

  struct Board {
    std::optional<GameOrder> order;
    Contestants contestants;
  };

  template <class Work>
  void on_each(std::vector<Board>& boards, Work work) {
    constexpr Milliseconds kPollPeriod{50};
    std::vector<std::future<void>> threads;
    stop_on_error([&] {
      for (Board& board : boards) {
        threads.push_back(
            std::async(std::launch::async, [&] { stop_on_error([&] { work(board); }); }));
      }
      for (std::future<void>& thread : threads) {
        while (thread.wait_for(kPollPeriod) != std::future_status::ready) {
          const std::scoped_lock lock(mutex_);
          if (!organiser_.keep_going()) stopping_ = true;
        }
        thread.get();
      }
    });
  }

  template <class Work>
  void stop_on_error(Work work) {
    try {
      work();
    } catch (...) {
      stopping_ = true;
      throw;
    }
  }

  void serve(Board& board) {
    for (std::optional<GameOrder>& order = board.order; order; order = next_order()) {
      for (size_t player = 0; player < board.contestants.size(); ++player) {
        if (player != order->players[0] && player != order->players[1])
          board.contestants[player]->rest();
      }
      std::optional<PlayedGame> game = play(*order, board.contestants);
      for (const uint8_t player : order->players) board.contestants[player]->end_game();
      if (!game) return;
      const std::scoped_lock lock(mutex_);
      organiser_.finish(std::move(*game));
    }
  }

  std::optional<GameOrder> next_order() {
    const std::scoped_lock lock(mutex_);
    return stopping_ ? std::nullopt : organiser_.next_game();
  }

  std::unique_ptr<Contestant> open(const PlayerSpec& spec, const DeviceSettings& device) {
    if (spec.is_outside()) return make_outside_engine(spec, game_.rules(), setup_.patience);
    if (spec.is_batched()) return std::make_unique<BatchedContestant>(spec, game_);
    return start_session_player(spec, game_, device, gpu_turns_, setup_.patience, setup_.notify);
  }

  // Nothing if play was stopped.
  std::optional<PlayedGame> play(const GameOrder& order, const Contestants& contestants) const {
    using std::chrono::round;
    const auto began = std::chrono::system_clock::now();
    LiveGame game(game_.rules(), setup_.adjudication, order.number, order.opening);
    GameClocks clocks = fresh_clocks(order);
    std::vector<MoveTime> times;
    try {
      while (!game.is_over()) {
        if (stopping_) return std::nullopt;
        const int side = index(game.side());
        const uint8_t player = order.players[side];
        Contestant& mover = *contestants[player];
        if (game.played().plies.size() < 2)
          mover.prepare(order.opening, order.variations ? &(*order.variations)[player] : nullptr);
        const Clock::duration spent = mover.move(game, clocks);
        MoveTime& time = times.emplace_back(MoveTime{round<Milliseconds>(spent), std::nullopt});
        if (std::optional<GameClock>& own = clocks[side]) {
          own->charge_move(spent);
          time.left = own->left();
        }
        if (std::optional<GameClock>& other = clocks[1 - side]) other->wait_for_move(spent);
        if (!game.is_over()) mover.ponder(game, clocks);
      }
    } catch (const Forfeit& forfeit) {
      game.forfeit(forfeit.ending(), forfeit.what());
    }
    PlayedGame played = game.take();
    played.began = began;
    played.ended = std::chrono::system_clock::now();
    played.times = std::move(times);
    return played;
  }

  GameClocks fresh_clocks(const GameOrder& order) const {
    GameClocks clocks;
    for (const int side : {0, 1}) {
      if (const auto& control = setup_.players[order.players[side]].clock)
        clocks[side].emplace(*control);
    }
    return clocks;
  }

  const GameModule& game_;
  const PlaySetup& setup_;
  Organiser& organiser_;
  GpuTurns gpu_turns_;
  std::mutex mutex_;  // Guards the organiser.
  std::atomic<bool> stopping_ = false;
};

}  // namespace

bool play_engine_games(const GameModule& game, const PlaySetup& setup, Organiser& organiser) {
  return EngineGames(game, setup, organiser).run();
}

}  // namespace foxhound
