#include "tools/cli/output.hpp"

#include <cerrno>
#include <cstdio>

namespace foxhound::cli {
namespace {

[[noreturn]] void fail_output() {
  throw OutputError(errno != 0 ? errno : EIO, std::generic_category(),
                    "cannot write to standard output");
}

}  // namespace

void print(std::string_view text) {
  if (text.empty()) return;
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size()) fail_output();
}

void print_line(std::string_view text) {
  print(text);
  print("\n");
}

void flush_output() {
  if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0) fail_output();
}

void print_at_once(std::string_view text) {
  print(text);
  flush_output();
}

void print_line_at_once(std::string_view text) { print_at_once(std::string(text) + '\n'); }

}  // namespace foxhound::cli
