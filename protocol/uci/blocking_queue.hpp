#pragma once

#include <condition_variable>
#include <mutex>

#include "protocol/uci/request_queue.hpp"

namespace foxhound::text {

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
