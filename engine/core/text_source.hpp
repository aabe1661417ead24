#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

namespace foxhound {

// A text for the file formats in engine/, which opens no file itself.
struct TextSource {
  std::string name;  // For messages.
  // The next line or chunk, valid until the next call. Nothing at the end.
  std::function<std::optional<std::string_view>()> next;
};

}  // namespace foxhound
