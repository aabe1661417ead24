#include "tools/cli/batch_flags.hpp"

#include <limits>

#include "engine/core/text.hpp"
#include "protocol/service/reporting/log.hpp"
#include "tools/cli/common_flags.hpp"
#include "tools/cli/output.hpp"

namespace foxhound::cli {
namespace {

OutputFormat chosen_output_format(const Arguments& arguments,
                                  const std::vector<OutputFormat>& formats) {
  const std::string output = arguments.text(kResumedOutputFlag.name).value_or("");
  const size_t dot = output.rfind('.');
  const std::string ending = dot == std::string::npos ? "" : output.substr(dot + 1);
  std::vector<std::string_view> names;
  size_t named = 0;
  for (const OutputFormat format : formats) {
    const std::string_view name = kOutputFormatNames[static_cast<int>(format)];
    if (equals_ignoring_case(equals_ignoring_case(ending, "htm") ? "html" : ending, name))
      named = names.size();
    names.push_back(name);
  }
  return formats[arguments.choice("format", names).value_or(named)];
}

}  // namespace

std::optional<Milliseconds> chosen_move_time(const Arguments& arguments) {
  constexpr int64_t kDayMilliseconds = 86'400'000;
  const std::optional<int64_t> time = arguments.integer("movetime", 1, kDayMilliseconds);
  return time ? std::optional(Milliseconds(*time)) : std::nullopt;
}

BatchSettings batch_settings(const Arguments& arguments, const GameModule& game,
                             const std::vector<OutputFormat>& formats) {
  BatchSettings settings;
  settings.input = arguments.operands().front();
  if (const std::string output = arguments.text(kResumedOutputFlag.name).value_or("-");
      output != "-") {
    if (output.empty()) throw InputError("--output is empty");
    settings.output = output;
  }
  settings.format = chosen_output_format(arguments, formats);
  settings.game = &game;
  settings.eval_file = arguments.text(kEvalFileFlag.name).value_or("default");
  settings.syzygy = arguments.text(kSyzygyFlag.name);
  if (const auto nodes = arguments.integer("nodes", 1, std::numeric_limits<int64_t>::max()))
    settings.search.pattern.node_limit = *nodes;
  if (const auto depth = arguments.integer("depth", 1, plies(kJobMaxDepth)))
    settings.search.pattern.depth = Depth(*depth);
  settings.move_time = chosen_move_time(arguments);
  settings.open_runner = [&arguments](const Profile& profile, const Job& largest_job) {
    return open_chosen_runner(arguments, {profile}, largest_job,
                              !arguments.has("no-service-lookups"));
  };
  settings.print = print_at_once;
  settings.show_progress = [line = std::make_shared<ProgressLine>()](const std::string& text) {
    line->show(text);
  };
  return settings;
}

int conclude(const BatchReport& report) {
  log_note(report.summary);
  return report.bad_records == 0 ? kExitOk : kExitCheckFailed;
}

}  // namespace foxhound::cli
