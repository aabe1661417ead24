// One client's socket. All of its work runs on one thread, which many clients share.
#pragma once

#include <list>

#include "protocol/server/http.hpp"
#include "protocol/server/net/asio.hpp"
#include "protocol/server/services.hpp"

namespace foxhound::server {

class Peer;

// What a thread's peers share.
struct Site {
  Services& services;
  const Access& access;
  std::atomic<int>& posts_under_way;
  std::list<Peer*> peers{};
};

class Peer {
 public:
  Peer(Socket opened, Site& its_site);
  ~Peer();
  Peer(const Peer&) = delete;
  Peer& operator=(const Peer&) = delete;

  Socket socket;
  Site& site;
  std::string unread;
  std::optional<std::string> refusal;  // Why the server has no room for it.
  std::function<void()> wind_down = [this] { drop(); };

  // It is dropped if this is not called again in time.
  void allow(Clock::duration time) { deadline_ = Clock::now() + time; }
  bool is_overdue(Clock::time_point now) const { return now > deadline_; }

  // Ends every operation on the socket.
  void drop();
  // Any thread may ask.
  bool is_dropped() const { return is_dropped_; }

  // Adds to `unread`. False at the end of input, and drops it after a fault.
  Async<bool> read_more();
  bool has_input_ended() const { return has_input_ended_; }
  // Drops it after a fault, or if the client stalls.
  Async<bool> write(std::string_view bytes);

  // Closing with input unread would reset the connection, and the last words could be lost.
  void end_output();
  Async<> discard_input();

 private:
  std::list<Peer*>::iterator place_;
  Clock::time_point deadline_;
  bool has_input_ended_ = false;
  std::atomic<bool> is_dropped_{false};
};

using SharedPeer = std::shared_ptr<Peer>;

// Each serves a peer to its end. The greeting is still in `unread`.
Async<> serve_lines(SharedPeer peer);
Async<> serve_http(SharedPeer peer);

}  // namespace foxhound::server
