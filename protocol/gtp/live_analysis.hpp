// `lz-analyze`: a search that reports until the next command comes.
#pragma once

#include <thread>

#include "engine/core/game_record.hpp"
#include "protocol/uci/channel.hpp"

namespace foxhound::gtp {

class LiveAnalysis {
 public:
  // The game is not over, and `channel` outlives this.
  LiveAnalysis(GameRecord game, int threads, Milliseconds interval, text::Channel& channel);
  // Sends a last report, and the blank line that ends the reply.
  ~LiveAnalysis() { signals_.stop = true; }

 private:
  SearchSignals signals_;
  std::jthread thread_;
};

}  // namespace foxhound::gtp
