// JSON output. Only json.cpp includes nlohmann-json, which is slow to compile.
#pragma once

#include <cstdint>
#include <memory>
#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace foxhound {

// Text may have any bytes: see as_utf8.
class Json {
 public:
  Json();  // Null, until set() makes it an object or add() an array.
  Json(std::string_view text);
  Json(const char* text) : Json(std::string_view(text)) {}
  Json(const std::string& text) : Json(std::string_view(text)) {}
  Json(const std::vector<std::string>& texts);
  Json(bool value);
  Json(int64_t number);
  Json(uint64_t number);
  Json(int number) : Json(int64_t{number}) {}
  Json(double number, int decimals);
  template <class Value>
  Json(const std::optional<Value>& value) : Json(value ? Json(*value) : Json()) {}

  Json(Json&&) noexcept;
  Json& operator=(Json&&) noexcept;
  ~Json();

  static Json array();

  // Members keep the order in which they were set.
  Json& set(const char* name, Json value);
  Json& add(Json value);

  // In ASCII and on one line, so that no reader can split or misread it.
  std::string text() const;
  std::string line() const { return text() + '\n'; }

 private:
  std::unique_ptr<nlohmann::ordered_json> value_;
};

}  // namespace foxhound
