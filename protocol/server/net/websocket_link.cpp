// The text protocol over WebSocket. A message in holds one or more lines, and one out holds one.
#include "protocol/server/net/websocket_link.hpp"

#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/websocket/stream.hpp>
#include "protocol/server/net/line_link.hpp"

namespace foxhound::server {
namespace {

namespace websocket = boost::beast::websocket;

class WebSocketLink final : public LineLink {
 public:
  explicit WebSocketLink(SharedPeer its_peer)
      : LineLink(std::move(its_peer)), stream_(peer().socket) {}

  Async<bool> accept(const UpgradeRequest& request) {
    // The line's own limit gives a refusal in words.
    stream_.read_message_max(0);
    stream_.auto_fragment(false);
    peer().unread = std::string();
    const auto [error] = co_await stream_.async_accept(request, kQuietly);
    co_return !error;
  }

 private:
  Async<bool> read_more() override {
    char buffer[1536];
    const auto [error, count] = co_await stream_.async_read_some(asio::buffer(buffer), kQuietly);
    if (error) {
      peer().drop();
      co_return false;
    }
    peer().unread.append(buffer, count);
    if (stream_.is_message_done()) peer().unread += '\n';
    co_return true;
  }

  Async<> write(std::string_view lines) override {
    while (!lines.empty() && !peer().is_dropped()) {
      const std::string_view line = lines.substr(0, lines.find('\n'));
      lines.remove_prefix(line.size() + 1);
      peer().allow(kLongestStall);
      const auto [error, count] = co_await stream_.async_write(asio::buffer(line), kQuietly);
      if (error) peer().drop();
    }
  }

  Async<> end_output() override {
    peer().allow(std::chrono::seconds(1));
    if (!peer().is_dropped()) co_await stream_.async_close(websocket::close_code::normal, kQuietly);
    peer().drop();
  }

  websocket::stream<Socket&, false> stream_;
};

}  // namespace

Async<> serve_websocket(SharedPeer peer, UpgradeRequest request) {
  const auto link = std::make_shared<WebSocketLink>(peer);
  const bool is_accepted = co_await link->accept(request);
  request = {};
  if (is_accepted) co_await link->run();
}

}  // namespace foxhound::server
