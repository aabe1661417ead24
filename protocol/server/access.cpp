#include "protocol/server/access.hpp"

#include <algorithm>

#include "engine/core/input_error.hpp"
#include "engine/core/text.hpp"

namespace foxhound::server {
namespace {

std::string_view without_port(std::string_view host) {
  const size_t last = host.find_last_not_of("0123456789");
  return last != std::string_view::npos && host[last] == ':' ? host.substr(0, last) : host;
}

// No name server has a say in where these lead.
bool is_address(std::string_view name) {
  const auto has_only = [](std::string_view text, std::string_view letters) {
    return !text.empty() && text.find_first_not_of(letters) == std::string_view::npos;
  };
  if (!name.starts_with('[') || !name.ends_with(']')) return has_only(name, "0123456789.");
  return has_only(name.substr(1, name.size() - 2), "0123456789abcdefABCDEF:.");
}

bool is_listed(std::string_view name, const std::vector<std::string>& list) {
  return std::ranges::any_of(list,
                             [&](const auto& each) { return equals_ignoring_case(name, each); });
}

}  // namespace

void Access::check_site(const HttpRequest& request) const {
  const std::string_view name = without_port(request.host);
  if (!is_address(name) && !equals_ignoring_case(name, "localhost") && !is_listed(name, hosts))
    throw HttpError(403, "the Host " + in_quotes(request.host) + " needs --allow-host");
  if (!request.origin || is_listed(*request.origin, origins)) return;
  if (!is_listed(*request.origin, {"http://" + request.host, "https://" + request.host}))
    throw HttpError(403, "the Origin " + in_quotes(*request.origin) + " needs --allow-origin");
}

void Access::check_token(const HttpRequest& request) const {
  std::string_view credentials = request.authorization;
  const bool is_bearer = equals_ignoring_case(take_word(credentials), "Bearer");
  if (!accepts(is_bearer ? std::string(trim(credentials)) : request.text("token").value_or("")))
    throw HttpError(401,
                    "give the server's token, as `Authorization: Bearer TOKEN` or ?token=TOKEN");
}

bool Access::accepts(std::string_view offered) const {
  if (!token) return true;
  size_t differences = offered.size() ^ token->size();
  for (size_t i = 0; i < offered.size(); ++i)
    differences |= static_cast<unsigned char>(offered[i] ^ (*token)[i % token->size()]);
  return differences == 0;
}

}  // namespace foxhound::server
