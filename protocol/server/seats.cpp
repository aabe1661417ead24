#include "protocol/server/seats.hpp"

#include <algorithm>

#include "engine/core/platform.hpp"
#include "eval/registry/perft_catalog.hpp"
#include "protocol/server/limits.hpp"
#include "protocol/service/reporting/log.hpp"
#include "protocol/uci/go_request.hpp"
#include "protocol/uci/report_lines.hpp"

namespace foxhound::server {
namespace {

void count_on_seat(SeatOrder& order, int64_t depth, News& last) {
  const auto counter = open_cpu_perft(order.game.rules(), 1, 0);
  const std::optional<PerftResult> result = perft(*counter, order.position.state(), depth,
                                                  {.divide = true, .watch = {&order.signals.stop}});
  if (result) last.perft_lines = text::perft_lines(*result, order.position, order.play.style);
}

SearchReport search_on_seat(SeatOrder& order, Session& session, bool is_new_player) {
  if (&session.game() == &order.game && is_new_player) session.clear();
  session.set_game(order.game);
  session.set_position(order.position);
  session.play_settings() = order.play;
  // The seat's own random numbers go on, or each move would be misjudged alike.
  session.handicap().set_enabled(order.handicap.is_enabled());
  session.handicap().set_elo(order.handicap.elo());
  if (session.device().choice != DeviceChoice::kCpu) session.prepare();
  text::start_clock(order.limits, order.limits.start);
  return session.search(order.limits, order.signals, [&](const SearchReport& report) {
    order.mailbox->post([&](News& news) { news.report = report; });
  });
}

}  // namespace

Seats::Seats(int count, const std::optional<gpu::DeviceSelection>& gpus, Metrics& metrics)
    : metrics_(metrics) {
  for (int i = 0; i < count; ++i) seats_.emplace_back().device.choice = DeviceChoice::kCpu;
  if (gpus) seats_.emplace_back().device.gpus = *gpus;
  for (Seat& seat : seats_)
    seat.thread = std::jthread([this, &seat](const std::stop_token& stop) { work(seat, stop); });
  usher_ = std::jthread([this](const std::stop_token& stop) { make_room(stop); });
}

Seats::~Seats() {
  const std::lock_guard lock(mutex_);
  waiting_.clear();
  for (Seat& seat : seats_) {
    if (seat.order) seat.order->signals.stop = true;
  }
}

void Seats::assign(Seat& seat, Order order) {
  order->is_seated = true;
  seat.order = std::move(order);
  seat.since = Clock::now();
  ++metrics_.busy_seats;
  seat.has_order.notify_one();
}

bool Seats::seat_if_free(const Order& order) {
  const auto merit = [&](const Seat& seat) {
    if (seat.order || (seat.has_gpu() && !order->may_use_gpu)) return 0;
    return seat.has_gpu() ? 3 : seat.last_player == order->player ? 2 : 1;
  };
  Seat& best = *std::ranges::max_element(seats_, {}, merit);
  if (merit(best) == 0) return false;
  assign(best, order);
  return true;
}

bool Seats::try_submit(const Order& order) {
  const std::lock_guard lock(mutex_);
  return seat_if_free(order);
}

void Seats::submit(const Order& order) {
  const std::lock_guard lock(mutex_);
  if (seat_if_free(order)) return;
  waiting_.push_back(order);
  has_waiters_.notify_one();
}

void Seats::withdraw(const Order& order) {
  order->signals.stop = true;
  const std::lock_guard lock(mutex_);
  if (!order->is_seated) waiting_.remove(order);
}

void Seats::work(Seat& seat, const std::stop_token& stop) {
  // Batched jobs serve far more clients.
  lower_thread_priority();
  std::optional<Session> session;
  std::unique_lock lock(mutex_);
  while (seat.has_order.wait(lock, stop, [&] { return seat.order != nullptr; })) {
    const Order order = seat.order;
    const bool is_new_player = std::exchange(seat.last_player, order->player) != order->player;
    lock.unlock();
    News last;
    try {
      if (!session)
        session.emplace([](const std::string& note) { log_note(note); }).set_device(seat.device);
      if (order->perft_depth) {
        if (is_new_player) session->clear();
        count_on_seat(*order, *order->perft_depth, last);
      } else {
        last.report = search_on_seat(*order, *session, is_new_player);
        metrics_.cpu_nodes += static_cast<int64_t>(last.report->nodes);
        metrics_.gpu_nodes += static_cast<int64_t>(last.report->all_nodes() - last.report->nodes);
      }
    } catch (const std::exception& error) {
      order->mailbox->note(error.what());
    }
    // Free before the client hears of it, so that its next search finds its table.
    lock.lock();
    seat.order.reset();
    --metrics_.busy_seats;
    if (!waiting_.empty() && !seat.has_gpu()) {
      assign(seat, std::move(waiting_.front()));
      waiting_.pop_front();
    }
    order->mailbox->post([&](News& news) {
      if (last.report) news.report = std::move(last.report);
      news.perft_lines = std::move(last.perft_lines);
      news.has_left_seat = true;
    });
  }
}

void Seats::make_room(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  while (has_waiters_.wait(lock, stop, [this] { return !waiting_.empty(); })) {
    auto wanted = std::ssize(waiting_);
    std::vector<Seat*> overdue;
    for (Seat& seat : seats_) {
      if (!seat.order || seat.has_gpu()) continue;
      if (seat.order->signals.stop) {
        --wanted;
      } else if (Clock::now() - seat.since >= kShortestTurn) {
        overdue.push_back(&seat);
      }
    }
    std::ranges::sort(overdue, {}, &Seat::since);
    for (Seat* seat : overdue) {
      if (wanted-- <= 0) break;
      seat->order->mailbox->note("this search ends early, as other clients wait for its seat");
      seat->order->signals.stop = true;
    }
    has_waiters_.wait_for(lock, stop, Milliseconds(100), [] { return false; });
  }
}

}  // namespace foxhound::server
