#pragma once

#include <functional>
#include <string_view>
#include "engine/search/jobs/limits.hpp"
#include "engine/search/root/time_manager.hpp"
#include "protocol/server/services.hpp"
#include "protocol/uci/request.hpp"

namespace foxhound::server {

// A dialogue's connection. It calls Dialogue::advance when output has left, and when woken.
class Link {
 public:
  virtual ~Link() = default;

  // `lines` has no final line feed.
  virtual void send(std::string_view lines) = 0;
  virtual bool is_backed_up() const = 0;
  // Once what was sent has left.
  virtual void close() = 0;

  // In place of any earlier time.
  virtual void wake_at(Clock::time_point time) = 0;
  // Any thread may call the result, even after the link has gone.
  virtual std::function<void()> waker() = 0;
};

// One client's `go`, as a batched job or on an engine of the pool. Destroying it cancels the work.
class RemoteSearch {
 public:
  // `setup` stays unchanged while this lives.
  RemoteSearch(Services& services, Link& link, const GameSetup& setup,
               std::shared_ptr<text::Task> task, uint64_t player);
  ~RemoteSearch();
  RemoteSearch(const RemoteSearch&) = delete;
  RemoteSearch& operator=(const RemoteSearch&) = delete;

  // Acts on the news, the time and the task's signals. True once it has sent its last line.
  bool advance();

 private:
  void start();
  bool suits_a_job() const;
  void submit_job(uint64_t nodes);
  EnginePool::Order search_order() const;
  TimeManager time_manager() const;
  void set_deadline();
  void read_news();
  void take_job_result(const JobResult& result);
  void steer();
  void withdraw();
  std::string last_lines();
  const SearchReport& best_known();

  Services& services_;
  Link& link_;
  const GameSetup& setup_;
  std::shared_ptr<text::Task> task_;
  uint64_t player_;
  std::shared_ptr<Mailbox> mailbox_;

  SearchLimits limits_;
  Clock::time_point deadline_;
  std::optional<BatchQueue::JobNumber> job_number_;
  bool may_outgrow_job_ = false;
  EnginePool::Order order_;

  std::optional<SearchReport> report_;
  std::optional<std::string> perft_lines_;
  bool has_started_ = false;
  bool is_pondering_;
  bool is_over_ = false;
};

}  // namespace foxhound::server
