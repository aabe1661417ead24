#include <limits>

#include "book/io/line_reader.hpp"
#include "engine/core/text.hpp"
#include "engine/perft/suite_line.hpp"
#include "protocol/service/reporting/log.hpp"
#include "tools/cli/common_flags.hpp"
#include "tools/cli/output.hpp"
#include "tools/cli/perft_checks.hpp"
#include "tools/cli/perft_device.hpp"

namespace foxhound::cli {
namespace {

struct SuiteCheck {
  int64_t max_depth;
  LeafCount max_leaves;
  PerftDevice device;
  int64_t passed = 0;
  int64_t failed = 0;
  int64_t skipped = 0;
  int64_t bad_lines = 0;

  void check_line(std::string_view line, const std::string& place) {
    const SuiteLine parsed = parse_suite_line(line);
    const PackedState state = parse_perft_position(device.rules(), parsed.position, place);
    for (const PerftClaim& claim : parsed.claims) {
      if (claim.depth > max_depth || claim.leaves > max_leaves) {
        ++skipped;
      } else if (const LeafCount found = device.count(state, claim.depth).leaves;
                 found == claim.leaves) {
        ++passed;
      } else {
        ++failed;
        log_error(place + "depth " + std::to_string(claim.depth) + " has " + leaves_text(found) +
                  " leaves, not " + leaves_text(claim.leaves) + by_move(state, claim.depth));
      }
    }
  }

  std::string by_move(const PackedState& state, int depth) {
    const Rules& rules = device.rules();
    std::string lines;
    for (const PerftBranch& branch : device.divide_again(state, depth)) {
      lines += "\n  " + rules.format_move(state, branch.move, style_for(rules, state)) + ": " +
               leaves_text(branch.leaves);
    }
    return lines;
  }

  void print(bool json) const {
    using std::to_string;
    if (json) {
      print_line("{" + device.json_members() + R"(,"passed":)" + to_string(passed) +
                 R"(,"failed":)" + to_string(failed) + R"(,"skipped":)" + to_string(skipped) +
                 R"(,"bad_lines":)" + to_string(bad_lines) + "}");
      return;
    }
    print_line(to_string(passed) + " passed, " + to_string(failed) + " failed, " +
               to_string(skipped) + " skipped, " + to_string(bad_lines) + " bad lines");
    print_line("Nodes searched: " + leaves_text(device.leaves()));
  }
};

}  // namespace

int check_perft_suite(const std::string& path, const Arguments& arguments) {
  const auto max_nodes = arguments.integer("max-nodes", 0, std::numeric_limits<int64_t>::max());
  LineReader reader(path);
  SuiteCheck check{arguments.integer("depth", 0, kMaxPerftDepth).value_or(kMaxPerftDepth),
                   max_nodes ? static_cast<LeafCount>(*max_nodes) : kTooManyLeaves,
                   PerftDevice(arguments)};
  while (const std::optional<std::string_view> line = reader.next()) {
    const bool is_empty_row = trim(*line).find_first_not_of(";,") == std::string_view::npos;
    if (is_empty_row || trim(*line).starts_with('#')) continue;
    const std::string place = "line " + std::to_string(reader.line_number()) + ": ";
    try {
      check.check_line(*line, place);
    } catch (const InputError& error) {
      ++check.bad_lines;
      log_error(place + error.what());
    }
  }
  if (check.passed + check.failed == 0) {
    throw InputError(in_quotes(path) + " has no count" +
                     (check.skipped > 0 ? " within --depth and --max-nodes" : " for this game"));
  }
  check.print(arguments.has(kJsonFlag.name));
  return check.failed + check.bad_lines == 0 ? kExitOk : kExitCheckFailed;
}

}  // namespace foxhound::cli
