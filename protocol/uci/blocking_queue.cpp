#include "protocol/uci/blocking_queue.hpp"

namespace foxhound::text {

bool BlockingQueue::receive(Request request) {
  // Scripts pipe `quit` straight after `go perft` or `bench`, and expect the count.
  constexpr std::chrono::seconds kPerftGrace{2};
  std::unique_lock lock(mutex_);
  if (!RequestQueue::steers(request) && queue_.waiting_bytes() >= kMostWaitingBytes) {
    queue_.stop_unbounded();
    changed_.notify_all();
    changed_.wait(lock, [this] { return queue_.waiting_bytes() < kMostWaitingBytes / 2; });
  }
  const bool quits = request.verb == Verb::kQuit;
  const bool is_ready = queue_.receive(std::move(request));
  changed_.notify_all();
  if (quits) {
    changed_.wait_for(lock, kPerftGrace, [this] { return !queue_.has_tasks(); });
    queue_.stop(Task::Kind::kPerft);
  }
  return is_ready;
}

void BlockingQueue::end_input() {
  const std::scoped_lock lock(mutex_);
  queue_.end_input();
  changed_.notify_all();
}

std::optional<Request> BlockingQueue::pop() {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [this] { return queue_.has_input_ended() || queue_.has_waiting(); });
  if (!queue_.has_waiting()) return std::nullopt;
  changed_.notify_all();
  return queue_.pop();
}

size_t BlockingQueue::begin_task() {
  const std::scoped_lock lock(mutex_);
  return queue_.begin_task();
}

void BlockingQueue::wait_while_held(const Task& task) {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [&task] { return !task.is_held(); });
}

void BlockingQueue::end_task() {
  const std::scoped_lock lock(mutex_);
  queue_.end_task();
  changed_.notify_all();
}

}  // namespace foxhound::text
