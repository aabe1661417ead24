#include "protocol/uci/interpreter.hpp"

#include "protocol/uci/common_commands.hpp"

namespace foxhound::text {

Interpreter::Interpreter(Channel& channel, BlockingQueue& queue)
    : channel_(channel),
      queue_(queue),
      session_([&channel](const std::string& message) { channel.inform(message); }),
      options_(session_options(session_)) {
  options_.push_back(Option::string("Debug Log File", "", [&channel](const OptionValue& value) {
    channel.set_log_file(value.text);
  }));
}

void Interpreter::carry_out(const Request& request) {
  channel_.log_received(request.line);
  note_skipped_words(request, session_);
  if (request.is_too_long) {
    const std::string reason =
        "the line is longer than " + std::to_string(kLongestLine >> 20) + " MiB";
    channel_.inform(reason);
    if (request.verb == Verb::kPosition) session_.reject_position(reason);
    if (!request.task) return;
  }
  try {
    dispatch(request);
  } catch (const std::exception& error) {
    channel_.inform(error.what());
  }
}

void Interpreter::dispatch(const Request& request) {
  if (request.task) return run_task(*request.task);
  if (request.verb == Verb::kIsReady) session_.prepare();
  if (request.verb == Verb::kNewGame) session_.clear();
  const std::string lines = answer_common(request, session_, session_.profile(), options_);
  if (!lines.empty()) channel_.send(lines);
}

}  // namespace foxhound::text
