#pragma once

#include <vector>

#include "protocol/service/session/options.hpp"
#include "protocol/service/session/session.hpp"
#include "protocol/uci/channel.hpp"
#include "protocol/uci/request_queue.hpp"

namespace foxhound::text {

// Carries out UCI and UGI requests on a session, one at a time.
class Interpreter {
 public:
  Interpreter(Channel& channel, BlockingQueue& queue);

  // Whatever goes wrong is told in an `info string`.
  void carry_out(const Request& request);

 private:
  void dispatch(const Request& request);

  // The long work. Those that return text leave the task's last lines to the caller.
  void run_task(Task& task);
  std::string search(Task& task);
  std::string count_leaves(const Task& task);
  std::string bench(Task& task);

  Channel& channel_;
  BlockingQueue& queue_;
  Session session_;
  std::vector<Option> options_;
  Clock::time_point last_task_end_;
};

}  // namespace foxhound::text
