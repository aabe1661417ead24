#pragma once

#include <boost/beast/http/message.hpp>
#include <boost/beast/http/string_body.hpp>

#include "protocol/server/net/peer.hpp"

namespace foxhound::server {

using UpgradeRequest = boost::beast::http::request<boost::beast::http::string_body>;

// Serves a peer to its end.
Async<> serve_websocket(SharedPeer peer, UpgradeRequest request);

}  // namespace foxhound::server
