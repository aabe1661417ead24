#include "protocol/uci/request_queue.hpp"

#include <utility>

namespace foxhound::text {
namespace {

size_t bytes_held_by(const Request& request) {
  return sizeof(Request) + request.line.size() + (request.task ? sizeof(Task) : 0);
}

}  // namespace

bool RequestQueue::steers(const Request& request) {
  return request.verb == Verb::kStop || request.verb == Verb::kPonderHit ||
         request.verb == Verb::kQuit;
}

bool RequestQueue::receive(Request request) {
  if (request.verb == Verb::kIsReady && is_busy()) return true;
  if (request.verb == Verb::kQuit) {
    has_input_ended_ = true;
    stop(Task::Kind::kSearch);
  } else if (request.verb == Verb::kStop) {
    for (const std::shared_ptr<Task>& task : tasks_) task->signals.stop = true;
  } else if (request.verb == Verb::kPonderHit) {
    for (const std::shared_ptr<Task>& task : tasks_) task->signals.pondering = false;
  } else {
    if (request.task) tasks_.push_back(request.task);
    if (request.verb == Verb::kIsReady) ++waiting_pings_;
    waiting_bytes_ += bytes_held_by(request);
    waiting_.push_back(std::move(request));
  }
  return false;
}

void RequestQueue::stop_unbounded() {
  for (const std::shared_ptr<Task>& task : tasks_) {
    if (task->is_unbounded()) task->signals.stop = true;
  }
}

void RequestQueue::stop(Task::Kind kind) {
  for (const std::shared_ptr<Task>& task : tasks_) {
    if (task->kind == kind) task->signals.stop = true;
  }
}

void RequestQueue::end_input() {
  has_input_ended_ = true;
  stop_unbounded();
}

void RequestQueue::drop_waiting() {
  waiting_.clear();
  tasks_.resize(task_is_running_ ? 1 : 0);
  waiting_bytes_ = 0;
  waiting_pings_ = 0;
}

Request RequestQueue::pop() {
  Request request = std::move(waiting_.front());
  waiting_.pop_front();
  if (request.verb == Verb::kIsReady) --waiting_pings_;
  waiting_bytes_ -= bytes_held_by(request);
  return request;
}

size_t RequestQueue::begin_task() {
  task_is_running_ = true;
  if (!is_busy() || waiting_pings_ == 0) return 0;
  std::erase_if(waiting_, [this](const Request& request) {
    if (request.verb != Verb::kIsReady) return false;
    waiting_bytes_ -= bytes_held_by(request);
    return true;
  });
  return std::exchange(waiting_pings_, 0);
}

void RequestQueue::end_task() {
  task_is_running_ = false;
  tasks_.pop_front();
}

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
