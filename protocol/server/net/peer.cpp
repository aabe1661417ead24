#include "protocol/server/net/peer.hpp"

namespace foxhound::server {

Peer::Peer(Socket opened, Site& its_site)
    : socket(std::move(opened)), site(its_site), place_(site.peers.insert(site.peers.end(), this)) {
  // The system's own buffer would otherwise grow to megabytes for a client that does not read.
  boost::system::error_code ignored;
  socket.set_option(asio::socket_base::send_buffer_size(kMostUnsentKib << 10), ignored);
  socket.set_option(asio::ip::tcp::no_delay(true), ignored);
  allow(kLongestStall);
}

Peer::~Peer() {
  site.peers.erase(place_);
  --site.services.metrics().connections;
}

void Peer::drop() {
  is_dropped_ = true;
  boost::system::error_code ignored;
  socket.close(ignored);
}

Async<bool> Peer::read_more() {
  // The system tells of the end only once.
  if (has_input_ended_) co_return false;
  char buffer[1536];
  const auto [error, count] = co_await socket.async_read_some(asio::buffer(buffer), kQuietly);
  unread.append(buffer, count);
  if (error && error != asio::error::eof) drop();
  has_input_ended_ = error.failed();
  co_return !error;
}

Async<bool> Peer::write(std::string_view bytes) {
  while (!bytes.empty() && !is_dropped()) {
    allow(kLongestStall);
    const auto [error, count] = co_await socket.async_write_some(asio::buffer(bytes), kQuietly);
    bytes.remove_prefix(count);
    if (error) drop();
  }
  co_return !is_dropped();
}

void Peer::end_output() {
  boost::system::error_code ignored;
  socket.shutdown(Socket::shutdown_send, ignored);
  allow(std::chrono::seconds(1));
  if (has_input_ended_) drop();
}

Async<> Peer::discard_input() {
  // Its contents are never read, so a thread's peers can share it. Not a vector, as MinGW frees a
  // thread's variables before it runs their destructors.
  thread_local char bin[size_t{64} << 10];
  for (boost::system::error_code error; !error && !has_input_ended_;)
    error = std::get<0>(co_await socket.async_read_some(asio::buffer(bin), kQuietly));
  drop();
}

}  // namespace foxhound::server
