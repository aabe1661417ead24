// A few whole engines, lent to the searches that no batched job can do.
#pragma once

#include <condition_variable>
#include <list>
#include <thread>

#include "protocol/server/mailbox.hpp"
#include "protocol/server/metrics.hpp"
#include "protocol/service/session/session.hpp"

namespace foxhound::server {

struct SearchOrder {
  SearchOrder(const GameSetup& setup, std::shared_ptr<Mailbox> to)
      : game(setup.game()),
        position(setup.position()),
        play(setup.play_settings()),
        handicap(setup.handicap()),
        mailbox(std::move(to)) {}

  const GameModule& game;
  GameRecord position;
  PlaySettings play;
  Handicap handicap;
  std::shared_ptr<Mailbox> mailbox;
  uint64_t player = 0;  // An engine keeps its table for as long as this stays the same.
  SearchLimits limits;
  std::optional<int64_t> perft_depth;
  bool may_use_gpu = false;

  SearchSignals signals;
  std::atomic<bool> has_engine{false};
};

// Any thread may call it.
class EnginePool {
 public:
  using Order = std::shared_ptr<SearchOrder>;

  // With `gpus`, one more engine has a team on them.
  EnginePool(int count, const std::optional<gpu::DeviceSelection>& gpus, Metrics& metrics);
  ~EnginePool();

  // False if every engine is taken.
  bool try_submit(const Order& order);
  // While it waits, a search that has had its turn is stopped.
  void submit(const Order& order);
  void withdraw(const Order& order);

 private:
  struct Engine {
    DeviceSettings device;
    Order order{};
    uint64_t last_player = 0;
    Clock::time_point since{};
    std::condition_variable_any has_order{};
    std::jthread thread{};

    bool has_gpu() const { return device.choice != DeviceChoice::kCpu; }
  };

  bool assign_if_free(const Order& order);
  void assign(Engine& engine, Order order);
  void work(Engine& engine, const std::stop_token& stop);
  void make_room(const std::stop_token& stop);

  Metrics& metrics_;
  std::mutex mutex_;
  std::condition_variable_any has_waiters_;
  std::list<Order> waiting_;
  std::list<Engine> engines_;
  std::jthread preempter_;
};

}  // namespace foxhound::server
