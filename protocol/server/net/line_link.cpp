#include "protocol/server/net/line_link.hpp"

#include "engine/core/text.hpp"
#include "protocol/uci/common_commands.hpp"

namespace foxhound::server {
namespace {

class TcpLink final : public LineLink {
 public:
  using LineLink::LineLink;

 private:
  Async<bool> read_more() override { return peer().read_more(); }
  Async<> write(std::string_view lines) override { co_await peer().write(lines); }
  Async<> end_output() override { co_return peer().end_output(); }
};

// Takes the line `auth TOKEN` off the greeting.
bool has_authorised(Peer& peer) {
  if (!peer.site.access.token) return true;
  const size_t end = lesser(peer.unread.find('\n'), peer.unread.size());
  std::string_view words = std::string_view(peer.unread).substr(0, end);
  if (take_word(words) != "auth" || !peer.site.access.accepts(trim(words))) return false;
  peer.unread.erase(0, end);
  return true;
}

}  // namespace

LineLink::LineLink(SharedPeer peer)
    : peer_(std::move(peer)),
      bell_(peer_->socket.get_executor()),
      room_(bell_.get_executor(), Clock::time_point::max()) {}

std::function<void()> LineLink::waker() {
  return [executor = bell_.get_executor(), weak = weak_from_this()] {
    asio::post(executor, [weak] {
      if (const auto link = weak.lock()) link->bell_.cancel();
    });
  };
}

Async<> LineLink::run() {
  dialogue_.emplace(peer_->site.services, *this);
  peer_->wind_down = [this] {
    if (dialogue_) dialogue_->wind_down();
    bell_.cancel();
  };
  asio::co_spawn(bell_.get_executor(), read_all(shared_from_this()), asio::detached);
  co_await write_all();
  is_closing_ = true;
  dialogue_.reset();
  peer_->wind_down = [] {};
  room_.cancel();
  co_await end_output();
}

Async<> LineLink::write_all() {
  while (dialogue_ && !peer_->is_dropped()) {
    alarm_ = Clock::time_point::max();
    dialogue_->advance();
    if (!outbox_.empty()) {
      const std::string leaving = std::exchange(outbox_, {});
      bytes_leaving_ = leaving.size();
      co_await write(leaving);
      bytes_leaving_ = 0;
      room_.cancel();
      continue;
    }
    if (is_closing_) break;
    peer_->allow(kLongestSilence);
    bell_.expires_at(alarm_);
    co_await bell_.async_wait(kQuietly);
  }
}

Async<> LineLink::read_all(std::shared_ptr<LineLink> self) {
  Peer& peer = *self->peer_;
  for (bool has_more = true; has_more; has_more = co_await self->read_more()) {
    co_await self->pass_lines();
  }
  if (!peer.is_dropped()) {
    peer.unread += '\n';
    co_await self->pass_lines();
    if (self->dialogue_) self->dialogue_->end_input();
    self->bell_.cancel();
    // A client that has left answers our next line with a reset.
    if (self->dialogue_) co_await peer.socket.async_wait(Socket::wait_error, kQuietly);
  }
  peer.drop();
  self->bell_.cancel();
}

Async<> LineLink::pass_lines() {
  // Then the thread's other clients get a turn.
  constexpr int kLinesATurn = 8;
  std::string& unread = peer_->unread;
  size_t start = 0;
  for (int passed = 1; dialogue_ && !is_closing_; ++passed) {
    if (is_backed_up()) {
      bell_.cancel();
      co_await room_.async_wait(kQuietly);
      continue;
    }
    const size_t end = lesser(unread.find('\n', start), unread.size());
    if (end - start > kLongestLineKib << 10)
      dialogue_->refuse("a line is longer than " + std::to_string(kLongestLineKib) + " KiB");
    if (end == unread.size()) break;
    dialogue_->receive(std::string_view(unread).substr(start, end - start));
    start = end + 1;
    if (passed % kLinesATurn != 0) continue;
    bell_.cancel();
    co_await asio::post(bell_.get_executor(), asio::use_awaitable);
  }
  unread.erase(0, is_closing_ ? unread.size() : start);
  if (unread.empty()) unread.shrink_to_fit();
  bell_.cancel();
}

Async<> serve_lines(SharedPeer peer) {
  if (!peer->refusal && !has_authorised(*peer))
    peer->refusal = "the first line must be `auth TOKEN`, with the server's token";
  if (peer->refusal) {
    ++peer->site.services.metrics().refusals;
    const std::string line = text::info_string("refused: " + *peer->refusal) + '\n';
    co_await peer->write(line);
    peer->end_output();
    co_await peer->discard_input();
    co_return;
  }
  const auto link = std::make_shared<TcpLink>(peer);
  co_await link->run();
}

}  // namespace foxhound::server
