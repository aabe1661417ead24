#pragma once

#include <functional>
#include <string_view>

#include "engine/search/jobs/limits.hpp"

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

}  // namespace foxhound::server
