#include "protocol/server/routes.hpp"

#include <utility>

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

class BodyStream final : public ByteStream {
 public:
  explicit BodyStream(std::string body) : ByteStream("the text"), body_(std::move(body)) {}

 private:
  std::string_view read_chunk() override {
    const std::string_view chunk = std::string_view(body_).substr(done_, kChunkBytes);
    done_ += chunk.size();
    return chunk;
  }

  std::string body_;
  size_t done_ = 0;
};

}  // namespace

PostRoute find_post_route(std::string_view path) {
  if (path == "/analyze") return post_analyze;
  return path == "/life" ? post_life : nullptr;
}

std::optional<HttpResponse> get_public(std::string_view path) {
  if (path == "/healthz") return HttpResponse{200, "text/plain", "ok\n"};
  for (const auto& [name, contents] : kPageFiles) {
    if (name == (path == "/" ? "/index.html" : path))
      return HttpResponse{200, content_type_of(name), std::string(contents)};
  }
  return std::nullopt;
}

std::unique_ptr<ByteStream> open_body(HttpRequest& request) {
  auto stream = std::make_unique<BodyStream>(std::move(request.body));
  if (is_compressed(*stream)) throw HttpError(415, "the body is compressed; send it as text");
  return stream;
}

}  // namespace foxhound::server
