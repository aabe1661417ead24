#include "protocol/service/reporting/json.hpp"

#include <cmath>
#include <nlohmann/json.hpp>

#include "book/io/plain_text.hpp"

namespace foxhound {

using nlohmann::ordered_json;

Json::Json() : value_(std::make_unique<ordered_json>()) {}
Json::Json(std::string_view text) : Json() {
  *value_ = is_ascii(text) ? std::string(text) : as_utf8(text);
}
Json::Json(const std::vector<std::string>& texts) : Json(array()) {
  for (const std::string& text : texts) value_->emplace_back(is_ascii(text) ? text : as_utf8(text));
}
Json::Json(bool value) : Json() { *value_ = value; }
Json::Json(int64_t number) : Json() { *value_ = number; }
Json::Json(uint64_t number) : Json() { *value_ = number; }
Json::Json(double number, int decimals) : Json() {
  const double scale = std::pow(10, decimals);
  *value_ = std::round(number * scale) / scale;
}

Json::Json(Json&&) noexcept = default;
Json& Json::operator=(Json&&) noexcept = default;
Json::~Json() = default;

Json Json::array() {
  Json made;
  *made.value_ = ordered_json::array();
  return made;
}

Json& Json::set(const char* name, Json value) {
  if (value_->is_null()) {
    // A growing object copies its members, as their names are constant.
    constexpr size_t kUsualMembers = 12;
    *value_ = ordered_json::object();
    value_->get_ref<ordered_json::object_t&>().reserve(kUsualMembers);
  }
  (*value_)[name] = std::move(*value.value_);
  return *this;
}

Json& Json::add(Json value) {
  value_->push_back(std::move(*value.value_));
  return *this;
}

std::string Json::text() const {
  return value_->dump(-1, ' ', true, ordered_json::error_handler_t::replace);
}

}  // namespace foxhound
