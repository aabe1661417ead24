#include "book/io/line_reader.hpp"
#include "engine/core/text.hpp"
#include "engine/perft/suite_line.hpp"
#include "protocol/service/reporting/log.hpp"
#include "tools/perft/perft_tasks.hpp"

namespace foxhound {
namespace {

struct SuiteCheck {
  int64_t max_depth;
  LeafCount max_leaves;
  PerftDevice device;
  PerftSuiteReport report{};

  void check_line(std::string_view line, const std::string& place) {
    const SuiteLine parsed = parse_suite_line(line);
    const PackedState state = parse_perft_position(device.rules(), parsed.position, place);
    for (const PerftClaim& claim : parsed.claims) {
      if (claim.depth > max_depth || claim.leaves > max_leaves) {
        ++report.skipped;
      } else if (const LeafCount found = device.count(state, claim.depth).leaves;
                 found == claim.leaves) {
        ++report.passed;
      } else {
        ++report.failed;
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
};

}  // namespace

PerftSuiteReport check_perft_suite(const PerftSettings& settings, const std::string& path,
                                   int64_t max_depth, LeafCount max_leaves) {
  LineReader reader(path);
  const TextSource lines = plain_lines(reader);
  SuiteCheck check{max_depth, max_leaves, PerftDevice(settings)};
  PerftSuiteReport& report = check.report;
  while (const std::optional<std::string_view> line = lines.next()) {
    const bool is_empty_row = trim(*line).find_first_not_of(";,") == std::string_view::npos;
    if (is_empty_row || trim(*line).starts_with('#')) continue;
    const std::string place = "line " + std::to_string(reader.line_number()) + ": ";
    try {
      check.check_line(*line, place);
    } catch (const InputError& error) {
      ++report.bad_lines;
      log_error(place + error.what());
    }
  }
  if (report.passed + report.failed == 0) {
    throw InputError(in_quotes(path) + " has no count" +
                     (report.skipped > 0 ? " within --depth and --max-nodes" : " for this game"));
  }
  report.totals = check.device.totals();
  return report;
}

}  // namespace foxhound
