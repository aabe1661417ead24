// HTTP as the routes see it.
#pragma once

#include <map>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace foxhound::server {

class HttpError : public std::runtime_error {
 public:
  HttpError(int code, const std::string& message) : std::runtime_error(message), status(code) {}

  int status;
};

// Its functions throw InputError.
struct HttpRequest {
  std::string method;
  std::string path;
  std::map<std::string, std::string, std::less<>> query;
  std::string host;
  std::optional<std::string> origin;
  std::string authorization;
  std::string body;

  void set_target(std::string_view target);

  // `token` is always allowed.
  void allow_only(std::initializer_list<std::string_view> parameters) const;
  std::optional<std::string> text(std::string_view parameter) const;
  std::optional<int64_t> integer(std::string_view parameter, int64_t lowest, int64_t highest) const;
};

struct HttpResponse {
  int status = 200;
  std::string_view content_type;
  std::string body;
};

// The answer to a request that runs on a thread of its own.
class HttpStream {
 public:
  virtual ~HttpStream() = default;

  // Waits for the client. The first call sends the status 200. Both throw once the client is gone.
  virtual void write(std::string_view content_type, std::string_view text) = 0;
  virtual void check_client() const = 0;
};

// `{"error":...}` and a line feed.
std::string error_line(std::string_view message);
HttpResponse error_response(int status, std::string_view message);

// Who may use the server.
struct Access {
  std::optional<std::string> token;
  std::vector<std::string> hosts{};    // Names of this machine, besides localhost.
  std::vector<std::string> origins{};  // Pages, besides the server's own.

  // Both throw HttpError. The first keeps other sites' pages out, also by DNS rebinding.
  void check_site(const HttpRequest& request) const;
  void check_token(const HttpRequest& request) const;

  // In a time that tells nothing of the token.
  bool accepts(std::string_view offered) const;
};

}  // namespace foxhound::server
