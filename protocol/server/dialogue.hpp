#pragma once

#include <list>

#include "protocol/server/remote_search.hpp"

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
  // False if it has to wait its turn.
  bool act_at_once(const text::Request& request);
  void carry_out(const text::Request& request);
  template <class Visit>
  void for_each_task(Visit visit);

  Services& services_;
  Link& link_;
  GameSetup setup_;
  uint64_t player_;
  std::list<text::Request> waiting_;
  size_t waiting_bytes_ = 0;
  std::unique_ptr<RemoteSearch> search_;
  bool has_input_ended_ = false;
  bool is_closed_ = false;
};

}  // namespace foxhound::server
