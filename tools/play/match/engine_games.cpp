#include "tools/play/match/engine_games.hpp"

#include <algorithm>
#include <atomic>
#include <future>
#include <mutex>

#include "engine/search/jobs/cpu_runner.hpp"
#include "tools/play/match/session_player.hpp"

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

  void move(LiveGame& game, GameClocks& /*clocks*/) override {
    while (!runner_->try_submit(job_for(game, limits_))) runner_->wait();
    JobResult result;
    while (!runner_->try_collect(result)) runner_->wait();
    ++limits_.series.turn;
    play_result(game, result);
  }

 private:
  Job limits_;
  std::unique_ptr<JobRunner> runner_;
};

class EngineGames {
 public:
  EngineGames(const GameModule& game, const EngineGameSettings& settings, Organiser& organiser)
      : game_(game), settings_(settings), organiser_(organiser) {}

  // All players open before any game starts and close after all have ended, as allocating or
  // freeing GPU memory would stall the other games.
  bool run() {
    std::vector<Board> boards;
    while (std::ssize(boards) < settings_.concurrency) {
      std::optional<GameOrder> order = organiser_.next_game();
      if (!order) break;
      boards.push_back({std::move(order), {}});
    }
    DeviceSettings device = settings_.device;
    device.gpus.share /= static_cast<double>(boards.size());
    on_each(boards, [&](Board& board) {
      board.contestants = {open(settings_.players[0], device), open(settings_.players[1], device)};
    });
    on_each(boards, [&](Board& board) { serve(board); });
    const bool has_gpu =
        !boards.empty() && std::ranges::any_of(boards[0].contestants, &Contestant::has_gpu);
    on_each(boards, [](Board& board) { board.contestants = {}; });
    return has_gpu;
  }

 private:
  using Contestants = std::array<std::unique_ptr<Contestant>, 2>;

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
      LiveGame game(game_.rules(), settings_.adjudication, order->number, order->opening);
      play(game, *order, board.contestants);
      if (!game.is_over()) return;
      const std::scoped_lock lock(mutex_);
      organiser_.finish(game.take());
    }
  }

  std::optional<GameOrder> next_order() {
    const std::scoped_lock lock(mutex_);
    return stopping_ ? std::nullopt : organiser_.next_game();
  }

  std::unique_ptr<Contestant> open(const PlayerSpec& spec, const DeviceSettings& device) {
    if (spec.is_outside()) return start_outside_engine(spec, game_.rules(), settings_.patience);
    if (spec.is_batched()) return std::make_unique<BatchedContestant>(spec, game_);
    return start_session_player(spec, game_, device, gpu_turns_, settings_.patience,
                                settings_.notify);
  }

  void play(LiveGame& game, const GameOrder& order, const Contestants& contestants) const {
    const auto& players = order.players;
    GameClocks clocks;
    for (const int side : {0, 1}) {
      if (const auto& control = settings_.players[players[side]].clock) {
        clocks[side].emplace(*control);
      }
    }
    try {
      while (!game.is_over() && !stopping_) {
        const uint8_t player = players[index(game.side())];
        Contestant& mover = *contestants[player];
        if (game.played().plies.size() < 2)
          mover.prepare(order.opening, order.variations ? &(*order.variations)[player] : nullptr);
        mover.move(game, clocks);
      }
    } catch (const Forfeit& forfeit) {
      game.forfeit(forfeit.ending(), forfeit.what());
    }
  }

  const GameModule& game_;
  const EngineGameSettings& settings_;
  Organiser& organiser_;
  GpuTurns gpu_turns_;
  std::mutex mutex_;  // Guards the organiser.
  std::atomic<bool> stopping_ = false;
};

}  // namespace

bool play_engine_games(const GameModule& game, const EngineGameSettings& settings,
                       Organiser& organiser) {
  return EngineGames(game, settings, organiser).run();
}

}  // namespace foxhound
