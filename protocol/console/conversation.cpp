#include "protocol/console/conversation.hpp"

#include <thread>

#include "protocol/gtp/gtp.hpp"
#include "protocol/uci/interpreter.hpp"

namespace foxhound::text {
namespace {

// Acts on a request that cannot wait its turn. False if it is to be queued.
bool act_at_once(const Request& request, Channel& channel, RequestQueue& queue) {
  if (request.verb == Verb::kIsReady && queue.push_unless_busy(request)) return true;
  if (request.verb != Verb::kIsReady && request.verb != Verb::kStop &&
      request.verb != Verb::kPonderHit && request.verb != Verb::kQuit) {
    return false;
  }
  channel.log_received(request.line);
  if (request.verb == Verb::kIsReady) channel.send("readyok");
  if (request.verb == Verb::kStop) queue.stop_all();
  if (request.verb == Verb::kPonderHit) queue.ponder_hit();
  if (request.verb == Verb::kQuit) queue.quit();
  return true;
}

void read_requests(std::optional<Request> request, std::istream& input, Channel& channel,
                   RequestQueue& queue) {
  for (; request; request = read_request(input)) {
    const bool is_last = request->verb == Verb::kQuit;
    if (!act_at_once(*request, channel, queue)) queue.push(std::move(*request));
    if (is_last || channel.has_failed()) return;
  }
}

void speak_uci(std::optional<Request> first, std::istream& input, Channel& channel) {
  RequestQueue queue;
  Interpreter interpreter(channel, queue);
  std::jthread worker([&] {
    while (const std::optional<Request> request = queue.pop()) {
      if (request->task && channel.has_failed()) request->task->signals.stop = true;
      interpreter.carry_out(*request);
    }
  });
  try {
    read_requests(std::move(first), input, channel, queue);
  } catch (...) {
    queue.quit();
    throw;
  }
  queue.end_input();
  worker.join();
}

}  // namespace

void converse(std::istream& input, Channel::Writer writer) {
  Channel channel(std::move(writer));
  std::optional<Request> first = read_request(input);
  if (first && gtp::is_first_command(first->line)) {
    gtp::converse(std::move(*first), input, channel);
  } else {
    speak_uci(std::move(first), input, channel);
  }
  channel.rethrow_failure();
}

}  // namespace foxhound::text
