#include "protocol/server/engine_pool.hpp"

#include <algorithm>

#include "engine/core/platform.hpp"
#include "eval/registry/perft_catalog.hpp"
#include "protocol/server/limits.hpp"
#include "protocol/service/reporting/log.hpp"
#include "protocol/uci/go_request.hpp"
#include "protocol/uci/report_lines.hpp"

namespace foxhound::server {
namespace {

void count_leaves_for(SearchOrder& order, int64_t depth, News& last) {
  const auto counter = open_cpu_perft(order.game.rules(), 1, 0);
  const std::optional<PerftResult> result = perft(*counter, order.position.state(), depth,
                                                  {.divide = true, .watch = {&order.signals.stop}});
  if (result) last.perft_lines = text::perft_lines(*result, order.position, order.play.style);
}

SearchReport search_for(SearchOrder& order, Session& session, bool is_new_player) {
  if (&session.game() == &order.game && is_new_player) session.clear();
  session.set_game(order.game);
  session.set_position(order.position);
  session.play_settings() = order.play;
  // The engine's own random numbers go on, or each move would be misjudged alike.
  session.handicap().set_enabled(order.handicap.is_enabled());
  session.handicap().set_elo(order.handicap.elo());
  if (session.device().choice != DeviceChoice::kCpu) session.prepare();
  text::start_clock(order.limits, order.limits.start);
  return session.search(order.limits, order.signals, [&](const SearchReport& report) {
    order.mailbox->post([&](News& news) { news.report = report; });
  });
}

}  // namespace

EnginePool::EnginePool(int count, const std::optional<gpu::DeviceSelection>& gpus, Metrics& metrics)
    : metrics_(metrics) {
  for (int i = 0; i < count; ++i) engines_.emplace_back().device.choice = DeviceChoice::kCpu;
  if (gpus) engines_.emplace_back().device.gpus = *gpus;
  for (Engine& engine : engines_)
    engine.thread =
        std::jthread([this, &engine](const std::stop_token& stop) { work(engine, stop); });
  preempter_ = std::jthread([this](const std::stop_token& stop) { make_room(stop); });
}

EnginePool::~EnginePool() {
  const std::lock_guard lock(mutex_);
  waiting_.clear();
  for (Engine& engine : engines_) {
    if (engine.order) engine.order->signals.stop = true;
  }
}

void EnginePool::assign(Engine& engine, Order order) {
  order->has_engine = true;
  engine.order = std::move(order);
  engine.since = Clock::now();
  ++metrics_.busy_engines;
  engine.has_order.notify_one();
}

bool EnginePool::assign_if_free(const Order& order) {
  const auto merit = [&](const Engine& engine) {
    if (engine.order || (engine.has_gpu() && !order->may_use_gpu)) return 0;
    return engine.has_gpu() ? 3 : engine.last_player == order->player ? 2 : 1;
  };
  Engine& best = *std::ranges::max_element(engines_, {}, merit);
  if (merit(best) == 0) return false;
  assign(best, order);
  return true;
}

bool EnginePool::try_submit(const Order& order) {
  const std::lock_guard lock(mutex_);
  return assign_if_free(order);
}

void EnginePool::submit(const Order& order) {
  const std::lock_guard lock(mutex_);
  if (assign_if_free(order)) return;
  waiting_.push_back(order);
  has_waiters_.notify_one();
}

void EnginePool::withdraw(const Order& order) {
  order->signals.stop = true;
  const std::lock_guard lock(mutex_);
  if (!order->has_engine) waiting_.remove(order);
}

void EnginePool::work(Engine& engine, const std::stop_token& stop) {
  // Batched jobs serve far more clients.
  lower_thread_priority();
  std::optional<Session> session;
  std::unique_lock lock(mutex_);
  while (engine.has_order.wait(lock, stop, [&] { return engine.order != nullptr; })) {
    const Order order = engine.order;
    const bool is_new_player = std::exchange(engine.last_player, order->player) != order->player;
    lock.unlock();
    News last;
    try {
      if (!session)
        session.emplace([](const std::string& note) { log_note(note); }).set_device(engine.device);
      if (order->perft_depth) {
        if (is_new_player) session->clear();
        count_leaves_for(*order, *order->perft_depth, last);
      } else {
        last.report = search_for(*order, *session, is_new_player);
        metrics_.cpu_nodes += static_cast<int64_t>(last.report->nodes);
        metrics_.gpu_nodes += static_cast<int64_t>(last.report->all_nodes() - last.report->nodes);
      }
    } catch (const std::exception& error) {
      order->mailbox->note(error.what());
    }
    // Free before the client hears of it, so that its next search finds its table.
    lock.lock();
    engine.order.reset();
    --metrics_.busy_engines;
    if (!waiting_.empty() && !engine.has_gpu()) {
      assign(engine, std::move(waiting_.front()));
      waiting_.pop_front();
    }
    order->mailbox->post([&](News& news) {
      if (last.report) news.report = std::move(last.report);
      news.perft_lines = std::move(last.perft_lines);
      news.is_finished = true;
    });
  }
}

void EnginePool::make_room(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  while (has_waiters_.wait(lock, stop, [this] { return !waiting_.empty(); })) {
    auto wanted = std::ssize(waiting_);
    std::vector<Engine*> overdue;
    for (Engine& engine : engines_) {
      if (!engine.order || engine.has_gpu()) continue;
      if (engine.order->signals.stop) {
        --wanted;
      } else if (Clock::now() - engine.since >= kShortestTurn) {
        overdue.push_back(&engine);
      }
    }
    std::ranges::sort(overdue, {}, &Engine::since);
    for (Engine* engine : overdue) {
      if (wanted-- <= 0) break;
      engine->order->mailbox->note("this search ends early, as other clients wait for its engine");
      engine->order->signals.stop = true;
    }
    has_waiters_.wait_for(lock, stop, Milliseconds(100), [] { return false; });
  }
}

}  // namespace foxhound::server
