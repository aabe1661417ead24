#pragma once

#include <condition_variable>
#include <exception>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

#include "book/positions/position_reader.hpp"

namespace foxhound {

// How far an input has been read, and checksums of what it held up to there.
struct FeedPlace {
  uint64_t items = 0;
  uint64_t checksum = 0;  // Of the positions and errors.
  uint64_t details = 0;   // Of all else that the output shows or depends on.

  bool operator==(const FeedPlace&) const = default;
};

struct AnalysisItem {
  PositionEntry entry;
  std::string position_text;
  FeedPlace place;     // After it.
  size_t extra_bytes;  // The memory that it holds beyond what every item does.
};

// Reads and parses positions on a thread of its own, a bounded way ahead of the one that takes
// them. It starts at once, so that it works while a GPU is being opened.
class AnalysisFeed {
 public:
  // The stream must end when the token asks it to stop, if it can block.
  using Opener = std::function<std::unique_ptr<ByteStream>(std::stop_token)>;

  // Throws what `open` does.
  AnalysisFeed(const Opener& open, const Rules& rules,
               PgnPositions wanted = PgnPositions::kBeforeEachMove);
  ~AnalysisFeed();

  // The next item, to be moved from; null if none is ready. Valid until the next call.
  AnalysisItem* try_take();
  // Sleeps until an item is ready or the input has ended.
  void wait();
  // Drops the first items, or all if there are fewer, and says where that leads.
  FeedPlace skip(uint64_t items);
  // Waits until it can tell whether another item will come.
  bool has_more();
  // Whether try_take has found the end of the input.
  bool is_drained() const { return is_drained_; }
  // Once it is drained: throws the fault, if any, that ended the input early.
  void check_ending() const;

 private:
  void read_all();
  bool publish(AnalysisItem item);

  std::stop_source stop_;
  PositionReader reader_;

  std::mutex mutex_;
  std::condition_variable changed_;
  std::vector<AnalysisItem> ready_;
  size_t ready_bytes_ = 0;
  bool has_ended_ = false;
  std::exception_ptr fault_;

  // The taking thread's own.
  std::vector<AnalysisItem> taken_;
  size_t next_taken_ = 0;
  bool is_drained_ = false;

  std::thread thread_;
};

}  // namespace foxhound
