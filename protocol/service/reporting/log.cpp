#include "protocol/service/reporting/log.hpp"

#include <spdlog/logger.h>
#include <spdlog/sinks/stdout_sinks.h>

#include <cmath>

namespace foxhound {
namespace {

spdlog::logger& standard_error_log() {
  static spdlog::logger log = [] {
    spdlog::logger made("foxhound", std::make_shared<spdlog::sinks::stderr_sink_mt>());
    made.set_pattern("%n: %v");
    // With standard error gone there is nowhere to complain.
    made.set_error_handler([](const std::string& /*message*/) {});
    return made;
  }();
  return log;
}

}  // namespace

void log_note(std::string_view message) { standard_error_log().info(std::string(message)); }

void log_warning(std::string_view message) {
  standard_error_log().warn("warning: " + std::string(message));
}

void log_error(std::string_view message) {
  standard_error_log().error("error: " + std::string(message));
}

std::string with_decimals(double value, int decimals) {
  return std::isfinite(value) ? fmt::format("{:.{}f}", value, decimals) : "n/a";
}

}  // namespace foxhound
