#include "protocol/console/conversation.hpp"

#include <thread>

#include "protocol/gtp/gtp.hpp"
#include "protocol/uci/interpreter.hpp"

namespace foxhound::text {
namespace {

void read_requests(std::optional<Request> request, std::istream& input, Channel& channel,
                   BlockingQueue& queue) {
  for (; request; request = read_request(input)) {
    const bool is_last = request->verb == Verb::kQuit;
    // The others are logged when their turn comes.
    if (RequestQueue::steers(*request)) channel.log_received(request->line);
    if (queue.receive(std::move(*request))) {
      channel.log_received("isready");
      channel.send("readyok");
    }
    if (is_last || channel.has_failed()) return;
  }
}

void speak_uci(std::optional<Request> first, std::istream& input, Channel& channel) {
  BlockingQueue queue;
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
    queue.receive(parse_request("quit").value());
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
