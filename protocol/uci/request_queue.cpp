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

}  // namespace foxhound::text
