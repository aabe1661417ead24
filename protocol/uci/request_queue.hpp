#pragma once

#include <condition_variable>
#include <deque>
#include <mutex>

#include "protocol/uci/request.hpp"

namespace foxhound::text {

// Carries requests, in order, from the thread that reads them to the one that carries them out.
// `stop` and its like act at once, on the tasks that came before them and on no later one.
class RequestQueue {
 public:
  static constexpr size_t kMostWaitingBytes = size_t{256} << 20;

  // For the reader.

  // With kMostWaitingBytes waiting, it stops the unbounded tasks and waits for room.
  void push(Request request);
  // False, and nothing is queued, if a task is running that no `stop` has reached.
  bool push_unless_busy(const Request& request);
  void stop_all();
  void ponder_hit();
  // Each ends the queue once what is in it has been carried out.
  void end_input();
  void quit();

  // For the worker.

  // Waits. Empty once the queue has ended.
  std::optional<Request> pop();
  // The task that was popped last is under way. Removes and counts the `isready` requests behind
  // it, which must not wait for it.
  size_t begin_task();
  void wait_while_held(const Task& task);
  // Call before the task's last line, after which the other side may expect an idle engine.
  void end_task();

 private:
  bool is_busy() const { return task_is_running_ && !tasks_.front()->signals.stop; }
  void append(Request request);
  template <class Predicate>
  void stop_if(Predicate predicate);

  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<Request> requests_;
  std::deque<std::shared_ptr<Task>> tasks_;  // Those not ended, oldest first.
  size_t waiting_bytes_ = 0;
  size_t waiting_pings_ = 0;
  bool task_is_running_ = false;
  bool has_ended_ = false;
};

}  // namespace foxhound::text
