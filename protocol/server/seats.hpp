// A few whole engines, lent to the searches that no batched job can do.
#pragma once

#include <condition_variable>
#include <list>
#include <thread>

#include "protocol/server/mailbox.hpp"
#include "protocol/server/metrics.hpp"
#include "protocol/service/session/session.hpp"

namespace foxhound::server {

struct SeatOrder {
  SeatOrder(const GameSetup& setup, std::shared_ptr<Mailbox> to)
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
  uint64_t player = 0;  // A seat keeps its table for as long as this stays the same.
  SearchLimits limits;
  std::optional<int64_t> perft_depth;
  bool may_use_gpu = false;

  SearchSignals signals;
  std::atomic<bool> is_seated{false};
};

// Any thread may call it.
class Seats {
 public:
  using Order = std::shared_ptr<SeatOrder>;

  // With `gpus`, one more seat has a team on them.
  Seats(int count, const std::optional<gpu::DeviceSelection>& gpus, Metrics& metrics);
  ~Seats();

  // False if every seat is taken.
  bool try_submit(const Order& order);
  // While it waits, a search that has had its turn is stopped.
  void submit(const Order& order);
  void withdraw(const Order& order);

 private:
  struct Seat {
    DeviceSettings device;
    Order order{};
    uint64_t last_player = 0;
    Clock::time_point since{};
    std::condition_variable_any has_order{};
    std::jthread thread{};

    bool has_gpu() const { return device.choice != DeviceChoice::kCpu; }
  };

  bool seat_if_free(const Order& order);
  void assign(Seat& seat, Order order);
  void work(Seat& seat, const std::stop_token& stop);
  void make_room(const std::stop_token& stop);

  Metrics& metrics_;
  std::mutex mutex_;
  std::condition_variable_any has_waiters_;
  std::list<Order> waiting_;
  std::list<Seat> seats_;
  std::jthread usher_;
};

}  // namespace foxhound::server
