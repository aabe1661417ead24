#include "protocol/server/routes.hpp"

#include <utility>

#include "protocol/service/review/chessmen.hpp"

namespace foxhound::server {
namespace {

using namespace std::string_view_literals;

constexpr std::pair<std::string_view, std::string_view> kPageFiles[] = {
#include <page_files.inc>
};

std::string_view content_type_of(std::string_view name) {
  if (name.ends_with(".html")) return "text/html; charset=utf-8";
  if (name.ends_with(".css")) return "text/css; charset=utf-8";
  return name.ends_with(".svg") ? "image/svg+xml" : "text/javascript; charset=utf-8";
}

std::string with_chessmen(std::string_view file) {
  constexpr std::string_view kPlace = "<!--chessmen-->";
  std::string text(file);
  const size_t at = text.find(kPlace);
  return at == std::string::npos ? text : text.replace(at, kPlace.size(), kChessmenSvg);
}

}  // namespace

PostRoute find_post_route(std::string_view path) {
  if (path == "/analyze") return post_analyze;
  if (path == "/review") return post_review;
  if (path == "/games") return post_games;
  return path == "/life" ? post_life : nullptr;
}

std::optional<HttpResponse> get_public(std::string_view path) {
  if (path == "/healthz") return HttpResponse{200, "text/plain", "ok\n"};
  for (const auto& [name, contents] : kPageFiles) {
    if (name == (path == "/" ? "/index.html" : path))
      return HttpResponse{200, content_type_of(name), with_chessmen(contents)};
  }
  return std::nullopt;
}

std::unique_ptr<ByteStream> open_body(HttpRequest& request) {
  auto stream = open_memory(std::move(request.body));
  if (is_compressed(*stream)) throw HttpError(415, "the body is compressed; send it as text");
  return stream;
}

}  // namespace foxhound::server
