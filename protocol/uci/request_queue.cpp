#include "protocol/uci/request_queue.hpp"

#include <algorithm>
#include <utility>

namespace foxhound::text {
namespace {

size_t bytes_held_by(const Request& request) {
  return sizeof(Request) + request.line.size() + (request.task ? sizeof(Task) : 0);
}

bool is_unbounded_task(const Task& task) { return task.is_unbounded(); }

}  // namespace

template <class Predicate>
void RequestQueue::stop_if(Predicate predicate) {
  for (const std::shared_ptr<Task>& task : tasks_) {
    if (predicate(*task)) task->signals.stop = true;
  }
  changed_.notify_all();
}

void RequestQueue::append(Request request) {
  if (request.task) tasks_.push_back(request.task);
  if (request.verb == Verb::kIsReady) ++waiting_pings_;
  waiting_bytes_ += bytes_held_by(request);
  requests_.push_back(std::move(request));
  changed_.notify_all();
}

void RequestQueue::push(Request request) {
  std::unique_lock lock(mutex_);
  if (waiting_bytes_ >= kMostWaitingBytes) {
    stop_if(is_unbounded_task);
    changed_.wait(lock, [this] { return waiting_bytes_ < kMostWaitingBytes / 2; });
  }
  append(std::move(request));
}

bool RequestQueue::push_unless_busy(const Request& request) {
  const std::scoped_lock lock(mutex_);
  if (is_busy()) return false;
  append(request);
  return true;
}

void RequestQueue::stop_all() {
  const std::scoped_lock lock(mutex_);
  stop_if([](const Task& /*task*/) { return true; });
}

void RequestQueue::ponder_hit() {
  const std::scoped_lock lock(mutex_);
  for (const std::shared_ptr<Task>& task : tasks_) task->signals.pondering = false;
  changed_.notify_all();
}

void RequestQueue::end_input() {
  const std::scoped_lock lock(mutex_);
  has_ended_ = true;
  stop_if(is_unbounded_task);
}

void RequestQueue::quit() {
  // Scripts pipe `quit` straight after `go perft` or `bench`, and expect the count.
  constexpr std::chrono::seconds kPerftGrace{2};
  std::unique_lock lock(mutex_);
  has_ended_ = true;
  stop_if([](const Task& task) { return task.kind == Task::Kind::kSearch; });
  changed_.wait_for(lock, kPerftGrace, [this] { return tasks_.empty(); });
  stop_if([](const Task& task) { return task.kind == Task::Kind::kPerft; });
}

std::optional<Request> RequestQueue::pop() {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [this] { return has_ended_ || !requests_.empty(); });
  if (requests_.empty()) return std::nullopt;
  Request request = std::move(requests_.front());
  requests_.pop_front();
  if (request.verb == Verb::kIsReady) --waiting_pings_;
  waiting_bytes_ -= bytes_held_by(request);
  changed_.notify_all();
  return request;
}

size_t RequestQueue::begin_task() {
  const std::scoped_lock lock(mutex_);
  task_is_running_ = true;
  if (!is_busy() || waiting_pings_ == 0) return 0;
  std::erase_if(requests_, [this](const Request& request) {
    if (request.verb != Verb::kIsReady) return false;
    waiting_bytes_ -= bytes_held_by(request);
    return true;
  });
  return std::exchange(waiting_pings_, 0);
}

void RequestQueue::wait_while_held(const Task& task) {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [&task] { return !task.is_held(); });
}

void RequestQueue::end_task() {
  const std::scoped_lock lock(mutex_);
  task_is_running_ = false;
  tasks_.pop_front();
  changed_.notify_all();
}

}  // namespace foxhound::text
