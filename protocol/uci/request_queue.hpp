#pragma once

#include <list>

#include <condition_variable>
#include <mutex>
#include "protocol/uci/request.hpp"

namespace foxhound::text {

// UCI's state machine, for standard input and for each client of the server. Requests are carried
// out in order. `stop` and its like act at once, on the tasks that came before them and on no later
// one, and `isready` never waits for a task that no `stop` has reached.
class RequestQueue {
 public:
  // Whether it acts at once, and is never queued.
  static bool steers(const Request& request);

  // True if it is an `isready` that the caller must answer now. `quit` ends the input and stops
  // every search.
  bool receive(Request request);
  // Stops the tasks that only a later command could end.
  void stop_unbounded();
  void stop(Task::Kind kind);
  void end_input();
  // Forgets the requests that wait.
  void drop_waiting();

  bool has_input_ended() const { return has_input_ended_; }
  bool has_waiting() const { return !waiting_.empty(); }
  size_t waiting_bytes() const { return waiting_bytes_; }
  bool has_tasks() const { return !tasks_.empty(); }

  // The oldest that waits.
  Request pop();
  // The task that was popped last is under way. Removes and counts the `isready` requests behind
  // it, which the caller must answer now.
  size_t begin_task();
  // Call before the task's last line, after which the other side may expect an idle engine.
  void end_task();

 private:
  bool is_busy() const { return task_is_running_ && !tasks_.front()->signals.stop; }

  // Lists, as an empty one takes no memory and the server has thousands.
  std::list<Request> waiting_;
  std::list<std::shared_ptr<Task>> tasks_;  // Those not ended, oldest first.
  size_t waiting_bytes_ = 0;
  size_t waiting_pings_ = 0;
  bool task_is_running_ = false;
  bool has_input_ended_ = false;
};

// A RequestQueue between the thread that reads requests and the one that carries them out.
class BlockingQueue {
 public:
  static constexpr size_t kMostWaitingBytes = size_t{256} << 20;

  // For the reader.

  // With kMostWaitingBytes waiting, it stops the unbounded tasks and waits for room.
  bool receive(Request request);
  void end_input();

  // For the worker.

  // Waits. Empty once the input has ended and all has been carried out.
  std::optional<Request> pop();
  size_t begin_task();
  void wait_while_held(const Task& task);
  void end_task();

 private:
  std::mutex mutex_;
  std::condition_variable changed_;
  RequestQueue queue_;
};

}  // namespace foxhound::text
