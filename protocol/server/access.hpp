// Who may use the server.
#pragma once

#include <vector>

#include "protocol/server/http.hpp"

namespace foxhound::server {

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
