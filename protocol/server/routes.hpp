// The server's paths, other than the WebSocket's.
#pragma once

#include <memory>

#include "book/io/byte_stream.hpp"
#include "protocol/server/http.hpp"
#include "protocol/server/services.hpp"

namespace foxhound::server {

inline constexpr std::string_view kJsonLinesType = "application/x-ndjson";

// Each POST route runs on a thread of its own, and throws InputError for a bad request.
using PostRoute = void (*)(HttpRequest& request, Services& services, HttpStream& stream);

void post_analyze(HttpRequest& request, Services& services, HttpStream& stream);
void post_review(HttpRequest& request, Services& services, HttpStream& stream);
void post_games(HttpRequest& request, Services& services, HttpStream& stream);
void post_life(HttpRequest& request, Services& services, HttpStream& stream);

// Null if there is none.
PostRoute find_post_route(std::string_view path);

// What needs no token: the page's files and /healthz.
std::optional<HttpResponse> get_public(std::string_view path);

// Takes the body. A compressed one is refused, as it could unpack to any size.
std::unique_ptr<ByteStream> open_body(HttpRequest& request);

}  // namespace foxhound::server
