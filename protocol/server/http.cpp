#include "protocol/server/http.hpp"

#include <algorithm>
#include <boost/url/parse.hpp>

#include "engine/core/input_error.hpp"
#include "engine/core/text.hpp"
#include "protocol/service/reporting/json.hpp"

namespace foxhound::server {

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

}  // namespace foxhound::server
