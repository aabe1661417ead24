// The server's sockets: one port for the text protocol, HTTP and WebSocket.
#pragma once

#include <functional>

#include "protocol/server/http.hpp"
#include "protocol/server/services.hpp"

namespace foxhound::server {

struct ServerOptions {
  std::string address = "127.0.0.1";
  uint16_t port = 0;  // Zero takes a free one.
  size_t most_connections = kUsualMostConnections;
  Access access{};
  ServiceOptions services{};
};

// Calls `on_listening` with the address and port, and returns after SIGTERM or SIGINT once the work
// under way is done. Throws InputError if it cannot or may not listen there.
void run_server(const ServerOptions& options,
                const std::function<void(const std::string&)>& on_listening);

}  // namespace foxhound::server
