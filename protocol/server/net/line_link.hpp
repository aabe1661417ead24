#pragma once

#include "protocol/server/dialogue.hpp"
#include "protocol/server/net/peer.hpp"

namespace foxhound::server {

// Carries a dialogue's lines. A subclass says how they are framed.
class LineLink : public Link, public std::enable_shared_from_this<LineLink> {
 public:
  explicit LineLink(SharedPeer peer);

  // The caller holds a shared pointer to it.
  Async<> run();

  void send(std::string_view lines) final { outbox_.append(lines) += '\n'; }
  bool is_backed_up() const final { return outbox_.size() + bytes_leaving_ > kMostUnsentKib << 10; }
  void close() final { is_closing_ = true; }
  void wake_at(Clock::time_point time) final { alarm_ = time; }
  std::function<void()> waker() final;

 protected:
  // Adds to the peer's `unread`. False once no more will come.
  virtual Async<bool> read_more() = 0;
  virtual Async<> write(std::string_view lines) = 0;
  virtual Async<> end_output() = 0;

  Peer& peer() { return *peer_; }

 private:
  static Async<> read_all(std::shared_ptr<LineLink> self);
  Async<> pass_lines();
  Async<> write_all();

  SharedPeer peer_;
  asio::steady_timer bell_;  // Cancelled to wake the writer.
  asio::steady_timer room_;  // Cancelled to wake the reader.
  Clock::time_point alarm_ = Clock::time_point::max();
  std::string outbox_;
  size_t bytes_leaving_ = 0;
  bool is_closing_ = false;
  std::optional<Dialogue> dialogue_;  // Until the link closes.
};

}  // namespace foxhound::server
