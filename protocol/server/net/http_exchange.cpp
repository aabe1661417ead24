// One HTTP request and its answer. The connection then closes.
#include <boost/beast/http/parser.hpp>
#include <boost/beast/http/string_body.hpp>
#include <future>
#include <sstream>
#include "protocol/server/net/websocket_link.hpp"

#include "engine/core/platform.hpp"
#include "engine/core/text.hpp"
#include "protocol/server/routes.hpp"

namespace foxhound::server {
namespace {

namespace http = boost::beast::http;

class HttpExchange final : public HttpStream {
 public:
  explicit HttpExchange(SharedPeer peer) : peer_(std::move(peer)), site_(peer_->site) {
    parser_.header_limit(kLongestLineKib << 10);
    parser_.body_limit(kLargestBodyMib << 20);
  }
  ~HttpExchange() override {
    if (is_counted_post_) --site_.posts_under_way;
  }

  // True if the peer is to become a WebSocket instead.
  Async<bool> run() {
    HttpResponse response;
    try {
      const bool has_head = co_await read_head();
      if (!has_head) co_return false;
      if (peer_->refusal) throw HttpError(503, *peer_->refusal);
      site_.access.check_site(request_);
      is_site_checked_ = true;
      if (request_.path == "/ws") co_return is_websocket();
      if (const PostRoute route = find_post_route(request_.path)) {
        co_await post(route);
        co_return false;
      }
      response = get();
    } catch (const std::exception& error) {
      response = response_to(error);
    }
    const std::string bytes = whole(response);
    co_await peer_->write(bytes);
    peer_->end_output();
    co_await peer_->discard_input();
    co_return false;
  }

  UpgradeRequest take_request() { return parser_.release(); }

  void write(std::string_view content_type, std::string_view text) override {
    // An empty chunk would end the answer.
    if (text.empty()) return;
    std::ostringstream bytes;
    if (!std::exchange(has_begun_, true))
      bytes << head(200, content_type)
            << (is_chunked() ? "Transfer-Encoding: chunked\r\n\r\n" : "\r\n");
    if (is_chunked()) bytes << std::hex << text.size() << "\r\n";
    bytes << text << (is_chunked() ? "\r\n" : "");
    write_from_route(bytes.str());
    check_client();
  }

  void check_client() const override {
    if (peer_->is_dropped()) throw HttpError(400, "the client has left");
  }

 private:
  bool is_chunked() const { return parser_.get().version() > 10; }
  std::string header(http::field name) const { return std::string(parser_.get()[name]); }

  // Parses what it can of the peer's `unread`, from `parsed_` on.
  void parse() {
    boost::system::error_code error;
    const std::string_view rest = std::string_view(peer_->unread).substr(parsed_);
    if (!rest.empty()) parsed_ += parser_.put(asio::buffer(rest), error);
    if (error == http::error::body_limit)
      throw HttpError(413, "the body is larger than " + std::to_string(kLargestBodyMib) + " MiB");
    if (error == http::error::header_limit || (error && rest.size() > kLongestLineKib << 10))
      throw HttpError(431, "the head is longer than " + std::to_string(kLongestLineKib) + " KiB");
    if (error && error != http::error::need_more)
      throw HttpError(400, "bad HTTP: " + error.message());
  }

  Async<bool> read_head() {
    for (parse(); !parser_.is_header_done(); parse()) {
      const bool has_more = co_await peer_->read_more();
      if (!has_more) co_return false;
    }
    request_.method = parser_.get().method_string();
    request_.host = header(http::field::host);
    if (parser_.get().count(http::field::origin) > 0) request_.origin = header(http::field::origin);
    request_.authorization = header(http::field::authorization);
    request_.set_target(parser_.get().target());
    co_return true;
  }

  void require_method(const std::string& method) {
    allowed_method_ = method;
    if (request_.method != method && (method != "GET" || request_.method != "HEAD"))
      throw HttpError(405, request_.path + " takes only " + method);
  }

  bool is_websocket() {
    site_.access.check_token(request_);
    require_method("GET");
    if (!equals_ignoring_case(header(http::field::upgrade), "websocket"))
      throw HttpError(400, "/ws is a WebSocket");
    return true;
  }

  HttpResponse get() {
    std::optional<HttpResponse> response = get_public(request_.path);
    if (request_.path == "/metrics") {
      site_.access.check_token(request_);
      response = {200, "text/plain; version=0.0.4", site_.services.metrics().prometheus_text()};
    }
    if (!response) throw HttpError(404, "there is no " + in_quotes(request_.path));
    require_method("GET");
    return *response;
  }

  Async<> post(PostRoute route) {
    site_.access.check_token(request_);
    require_method("POST");
    is_counted_post_ = true;
    if (++site_.posts_under_way > kMostRequestsAtOnce)
      throw HttpError(429, "the server runs " + std::to_string(kMostRequestsAtOnce) +
                               " POSTs at once; try again");
    if (equals_ignoring_case(header(http::field::expect), "100-continue"))
      co_await peer_->write("HTTP/1.1 100 Continue\r\n\r\n");
    parser_.eager(true);
    for (parse(); !parser_.is_done(); parse()) {
      peer_->unread.erase(0, std::exchange(parsed_, 0));
      const bool has_more = co_await peer_->read_more();
      if (!has_more) co_return;
    }
    request_.body = std::move(parser_.get().body());
    peer_->wind_down = [] {};
    peer_->allow(kLongestSilence);
    const auto executor = peer_->socket.get_executor();
    // It drops the peer as soon as that leaves, which ends the route.
    asio::co_spawn(executor, peer_->discard_input(), [peer = peer_](const std::exception_ptr&) {});
    asio::steady_timer ended(executor, Clock::time_point::max());
    const std::jthread thread([&] {
      run_route(route);
      // Before the client can know that this one is over.
      is_counted_post_ = false;
      --site_.posts_under_way;
      asio::post(executor, [&ended] { ended.cancel(); });
    });
    co_await ended.async_wait(kQuietly);
    co_await peer_->write(ending_);
    peer_->end_output();
  }

  void run_route(PostRoute route) {
    lower_thread_priority();
    try {
      route(request_, site_.services, *this);
    } catch (const std::exception& error) {
      if (!has_begun_) {
        ending_ = whole(response_to(error));
        return;
      }
      try {
        write("", error_line(error.what()));
      } catch (const HttpError&) {
        return;
      }
    }
    if (is_chunked()) ending_ = "0\r\n\r\n";
  }

  void write_from_route(const std::string& bytes) {
    std::promise<void> written;
    const std::future<void> done = written.get_future();
    asio::co_spawn(executor_, peer_->write(bytes),
                   [this, written = std::move(written)](const std::exception_ptr&, bool) mutable {
                     peer_->allow(kLongestSilence);
                     written.set_value();
                   });
    done.wait();
  }

  HttpResponse response_to(const std::exception& error) {
    ++site_.services.metrics().refusals;
    if (const auto* known = dynamic_cast<const HttpError*>(&error))
      return error_response(known->status, error.what());
    return error_response(dynamic_cast<const InputError*>(&error) != nullptr ? 400 : 500,
                          error.what());
  }

  std::string head(int status, std::string_view content_type) const {
    std::ostringstream text;
    text << "HTTP/1.1 " << status << ' ' << http::obsolete_reason(http::int_to_status(status))
         << "\r\nContent-Type: " << content_type
         << "\r\nConnection: close\r\nCache-Control: no-store\r\nX-Content-Type-Options: nosniff"
            "\r\nContent-Security-Policy: default-src 'self'; base-uri 'none'; frame-ancestors "
            "'none'"
            "\r\nReferrer-Policy: no-referrer\r\n";
    if (status == 401) text << "WWW-Authenticate: Bearer\r\n";
    if (status == 405) text << "Allow: " << allowed_method_ << "\r\n";
    if (is_site_checked_ && request_.origin)
      text << "Access-Control-Allow-Origin: " << *request_.origin << "\r\n";
    return text.str();
  }

  std::string whole(const HttpResponse& response) const {
    return head(response.status, response.content_type) +
           "Content-Length: " + std::to_string(response.body.size()) + "\r\n\r\n" +
           (request_.method == "HEAD" ? "" : response.body);
  }

  SharedPeer peer_;
  Site& site_;
  asio::any_io_executor executor_ = peer_->socket.get_executor();
  http::request_parser<http::string_body> parser_;
  size_t parsed_ = 0;
  HttpRequest request_;
  std::string allowed_method_;
  bool is_site_checked_ = false;
  bool is_counted_post_ = false;
  bool has_begun_ = false;
  std::string ending_;  // What a route leaves to be written.
};

}  // namespace

Async<> serve_http(SharedPeer peer) {
  auto exchange = std::make_unique<HttpExchange>(peer);
  const bool is_websocket = co_await exchange->run();
  if (!is_websocket) co_return;
  UpgradeRequest request = exchange->take_request();
  exchange.reset();
  co_await serve_websocket(peer, std::move(request));
}

}  // namespace foxhound::server
