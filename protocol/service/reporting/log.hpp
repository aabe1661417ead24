// Messages for people. They never go to standard output. Any thread may log.
#pragma once

#include <string>
#include <string_view>

namespace foxhound {

// Each writes one line to standard error.
void log_note(std::string_view message);
void log_warning(std::string_view message);
void log_error(std::string_view message);

// "n/a" for a value that is infinite or not a number.
std::string with_decimals(double value, int decimals);

}  // namespace foxhound
