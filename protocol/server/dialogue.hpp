#pragma once

#include "protocol/server/remote_search.hpp"
#include "protocol/uci/request_queue.hpp"

namespace foxhound::server {

// UCI and UGI with one client. It never blocks, and one thread at a time calls it.
class Dialogue {
 public:
  Dialogue(Services& services, Link& link);

  void receive(std::string_view line);
  // Goes on with the search and the commands that wait.
  void advance();

  // What has been asked is answered, and then the link closes.
  void end_input();
  // The search under way finishes, and then the link closes.
  void wind_down();
  // Says why, and closes the link at once.
  void refuse(const std::string& reason);

 private:
  void carry_out(const text::Request& request);

  Services& services_;
  Link& link_;
  GameSetup setup_;
  uint64_t player_;
  text::RequestQueue queue_;
  std::unique_ptr<RemoteSearch> search_;
  bool is_closed_ = false;
};

}  // namespace foxhound::server
