// Standard output, where a failed write is an error.
#pragma once

#include <string_view>
#include <system_error>

namespace foxhound::cli {

class OutputError : public std::system_error {
 public:
  using std::system_error::system_error;
};

// Buffered. Each throws OutputError.
void print(std::string_view text);
void print_line(std::string_view text);
void flush_output();
void print_at_once(std::string_view text);
void print_line_at_once(std::string_view text);

}  // namespace foxhound::cli
