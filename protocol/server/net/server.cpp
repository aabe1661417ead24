#include "protocol/server/net/server.hpp"

#include <boost/asio/signal_set.hpp>
#include <sstream>
#include "protocol/server/net/peer.hpp"

#include "engine/core/platform.hpp"
#include "engine/core/text.hpp"
#include "protocol/service/reporting/log.hpp"

namespace foxhound::server {
namespace {

using Acceptor = asio::ip::tcp::acceptor;

// Beyond the limit, this many more connections are told why they are refused.
constexpr size_t kMostRefusedAtOnce = 128;

// A browser's request must never be read as commands, so a line cut short counts too.
bool is_http(std::string_view first_line) {
  const std::string_view method = take_word(first_line);
  const bool is_method =
      method.find_first_not_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ") == std::string_view::npos;
  return is_method &&
         (take_word(first_line).starts_with('/') || trim(first_line).starts_with("HTTP/"));
}

Async<> serve_peer(SharedPeer peer) {
  while (peer->unread.find('\n') == std::string::npos && peer->unread.size() <= kLongestLineKib
                                                                                    << 10) {
    const bool has_more = co_await peer->read_more();
    if (!has_more) break;
  }
  if (peer->unread.empty()) co_return;
  if (is_http(std::string_view(peer->unread).substr(0, peer->unread.find('\n')))) {
    co_await serve_http(peer);
  } else {
    co_await serve_lines(peer);
  }
}

// A thread's share of the clients.
class Shard {
 public:
  asio::io_context io{1};

  void start(Site site) {
    site_.emplace(std::move(site));
    asio::co_spawn(io, sweep(), asio::detached);
    thread_ = std::jthread([this] { io.run(); });
  }

  // The socket belongs to `io`.
  void adopt(Socket socket, std::optional<std::string> refusal) {
    asio::post(io, [this, socket = std::move(socket), refusal = std::move(refusal)]() mutable {
      auto peer = std::make_shared<Peer>(std::move(socket), site());
      if (refusal) peer->allow(std::chrono::seconds(2));
      peer->refusal = std::move(refusal);
      asio::co_spawn(io, serve_peer(peer), [peer](const std::exception_ptr& fault) {
        if (fault) peer->drop();
      });
    });
  }

  // Whoever is left after that time is dropped.
  void wind_down(Clock::duration grace) {
    asio::post(io, [this, grace] {
      if (!last_moment_) {
        for (Peer* peer : site().peers) peer->wind_down();
      }
      last_moment_ = Clock::now() + grace;
      beat_.cancel();
    });
  }

  void join() { thread_.join(); }

 private:
  Site& site() { return site_.value(); }

  Async<> sweep() {
    while (!last_moment_ || !site().peers.empty()) {
      const Clock::time_point now = Clock::now();
      for (Peer* peer : site().peers) {
        if (peer->is_overdue(now) || (last_moment_ && now >= *last_moment_)) peer->drop();
      }
      beat_.expires_after(Milliseconds(last_moment_ ? 20 : 500));
      co_await beat_.async_wait(kQuietly);
    }
  }

  std::optional<Site> site_;
  asio::steady_timer beat_{io};
  std::optional<Clock::time_point> last_moment_;
  std::jthread thread_;
};

Acceptor listen_on(asio::io_context& io, const ServerOptions& options) {
  boost::system::error_code error;
  const auto address =
      asio::ip::make_address(options.address == "localhost" ? "127.0.0.1" : options.address, error);
  if (error) throw InputError("--host " + in_quotes(options.address) + " is not an IP address");
  if (!address.is_loopback() && !options.access.token)
    throw InputError("other machines can reach " + options.address +
                     ", so it needs --token or FOXHOUND_TOKEN");
  try {
#ifdef _WIN32
    // Here, reusing an address would let two servers listen on one port.
    return {io, {address, options.port}, false};
#else
    return {io, {address, options.port}};
#endif
  } catch (const boost::system::system_error& fault) {
    throw InputError("cannot listen on " + options.address + " port " +
                     std::to_string(options.port) + ": " + fault.code().message());
  }
}

size_t connections_allowed(size_t wanted) {
  constexpr size_t kOtherFiles = kMostRefusedAtOnce + 128;
  const size_t possible = greater(allow_most_open_files(), kOtherFiles + 1) - kOtherFiles;
  if (possible < wanted)
    log_warning("the limit on open files allows only " + std::to_string(possible) + " connections");
  return lesser(wanted, possible);
}

class Server {
 public:
  explicit Server(const ServerOptions& options)
      : options_(options),
        shards_(clamped(options.services.threads / 4, 1, 8)),
        acceptor_(listen_on(io_, options)),
        most_connections_(connections_allowed(options.most_connections)),
        services_(options.services) {}

  std::string address() const { return (std::ostringstream() << acceptor_.local_endpoint()).str(); }

  void run() {
    for (Shard& shard : shards_) shard.start({services_, options_.access, posts_under_way_});
    asio::co_spawn(io_, accept_all(), asio::detached);
    asio::co_spawn(io_, await_signals(), asio::detached);
    const std::jthread listener([this] { io_.run(); });
    for (Shard& shard : shards_) shard.join();
    io_.stop();
  }

 private:
  Async<> accept_all() {
    Metrics& metrics = services_.metrics();
    for (size_t number = 0; acceptor_.is_open(); ++number) {
      Shard& shard = shards_[number % shards_.size()];
      Socket socket(shard.io);
      const auto [error] = co_await acceptor_.async_accept(socket, kQuietly);
      const auto count = static_cast<size_t>(metrics.connections);
      if (error || !acceptor_.is_open()) {
        // Such as too many open files, which only time can mend.
        asio::steady_timer pause(io_, Milliseconds(50));
        co_await pause.async_wait(kQuietly);
      } else if (count >= most_connections_ + kMostRefusedAtOnce) {
        ++metrics.refusals;
      } else {
        ++metrics.connections;
        std::optional<std::string> refusal;
        if (count >= most_connections_)
          refusal = "the server is full, at " + std::to_string(most_connections_) + " connections";
        shard.adopt(std::move(socket), std::move(refusal));
      }
    }
  }

  Async<> await_signals() {
    co_await signals_.async_wait(kQuietly);
    log_note("finishing the work under way; a second signal ends it at once");
    acceptor_.close();
    for (Shard& shard : shards_)
      shard.wind_down(options_.services.longest_search + std::chrono::seconds(1));
    co_await signals_.async_wait(kQuietly);
    for (Shard& shard : shards_) shard.wind_down({});
  }

  const ServerOptions& options_;
  // First, as the services wake the shards and a pending accept holds one's socket.
  std::vector<Shard> shards_;
  asio::io_context io_{1};
  asio::signal_set signals_{io_, SIGTERM, SIGINT};
  Acceptor acceptor_;
  size_t most_connections_;
  std::atomic<int> posts_under_way_{0};
  Services services_;
};

}  // namespace

void run_server(const ServerOptions& options,
                const std::function<void(const std::string&)>& on_listening) {
  Server server(options);
  on_listening(server.address());
  server.run();
}

}  // namespace foxhound::server
