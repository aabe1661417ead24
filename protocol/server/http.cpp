#include "protocol/server/http.hpp"

#include <algorithm>
#include <boost/url/parse.hpp>

#include "engine/core/input_error.hpp"
#include "engine/core/text.hpp"
#include "protocol/service/reporting/json.hpp"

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

void HttpRequest::set_target(std::string_view target) {
  const auto url = boost::urls::parse_origin_form(target);
  if (!url) throw InputError(in_quotes(target) + " is not a URL's path and query");
  path = url->path();
  boost::urls::encoding_opts form;
  form.space_as_plus = true;
  for (const boost::urls::param& parameter : url->params(form)) {
    if (parameter.key.empty() && !parameter.has_value) continue;
    if (!query.emplace(parameter.key, parameter.value).second)
      throw InputError("the parameter " + in_quotes(parameter.key) + " is given more than once");
  }
}

void HttpRequest::allow_only(std::initializer_list<std::string_view> parameters) const {
  for (const auto& [name, value] : query) {
    if (name == "token" || std::ranges::count(parameters, name) > 0) continue;
    const std::string names = joined(parameters, ", ");
    throw InputError("the parameter " + in_quotes(name) +
                     (names.empty() ? " is unknown" : " is not one of " + names));
  }
}

std::optional<std::string> HttpRequest::text(std::string_view parameter) const {
  const auto found = query.find(parameter);
  return found == query.end() ? std::nullopt : std::optional(found->second);
}

std::optional<int64_t> HttpRequest::integer(std::string_view parameter, int64_t lowest,
                                            int64_t highest) const {
  const std::optional<std::string> given = text(parameter);
  if (!given) return std::nullopt;
  return parse_within(parameter, *given, lowest, highest);
}

std::string error_line(std::string_view message) { return Json().set("error", message).line(); }

HttpResponse error_response(int status, std::string_view message) {
  return {status, "application/json", error_line(message)};
}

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
