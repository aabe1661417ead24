#include "protocol/service/analysis/analysis_feed.hpp"

#include "book/io/bytes.hpp"
#include "book/pgn/pgn_script.hpp"

namespace foxhound {
namespace {

// Enough to fill a large GPU the moment that it opens.
constexpr size_t kMostItemsAhead = 32'768;
constexpr size_t kMostExtraBytesAhead = size_t{16} << 20;

std::string details_of(const PositionEntry& entry) {
  std::string details = entry.id + '\n';
  append_number(details, entry.game_number);
  append_number(details, code(entry.played));
  append_number(details, entry.style.chess960);
  if (!entry.error.empty()) append_number(details, entry.line);
  if (entry.game) {
    const DrawingKeys history = entry.game->drawing_keys();
    for (int i = 0; i < static_cast<int>(history.count); ++i)
      append_number(details, history.keys[i]);
    append_number(details, entry.game->has_repeated());
  }
  if (entry.script) {
    const std::vector<PgnAnnotation> none(entry.script->plies.size());
    details += format_script(*entry.script, none, "");
  }
  return details;
}

AnalysisItem item_after(FeedPlace place, PositionEntry entry) {
  std::string text;
  if (entry.game) text = entry.game->rules().format_position(entry.game->state());
  // With its terminator, so that an item with no text counts too.
  const std::string& summary = entry.game ? text : entry.error;
  place.checksum =
      checksum({summary.c_str(), summary.size() + 1}, static_cast<uint32_t>(place.checksum));
  place.details = checksum(details_of(entry), static_cast<uint32_t>(place.details));
  ++place.items;
  size_t extra_bytes = entry.script ? entry.script->bytes : 0;
  for (const std::string& warning : entry.warnings)
    extra_bytes += sizeof(std::string) + warning.size();
  return {std::move(entry), std::move(text), place, extra_bytes};
}

}  // namespace

AnalysisFeed::AnalysisFeed(const Opener& open, const Rules& rules, PgnPositions wanted)
    : reader_(LineReader(open(stop_.get_token())), rules, wanted) {
  ready_.reserve(kMostItemsAhead);
  taken_.reserve(kMostItemsAhead);
  thread_ = std::thread([this] { read_all(); });
}

AnalysisFeed::~AnalysisFeed() {
  {
    const std::lock_guard lock(mutex_);
    stop_.request_stop();
  }
  changed_.notify_all();
  thread_.join();
}

AnalysisItem* AnalysisFeed::try_take() {
  if (next_taken_ == taken_.size()) {
    taken_.clear();
    next_taken_ = 0;
    const std::lock_guard lock(mutex_);
    taken_.swap(ready_);
    ready_bytes_ = 0;
    is_drained_ = has_ended_ && taken_.empty();
    if (taken_.empty()) return nullptr;
    changed_.notify_all();
  }
  return &taken_[next_taken_++];
}

void AnalysisFeed::wait() {
  if (next_taken_ < taken_.size()) return;
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [this] { return has_ended_ || !ready_.empty(); });
}

FeedPlace AnalysisFeed::skip(uint64_t items) {
  FeedPlace reached;
  while (reached.items < items && !is_drained_) {
    wait();
    if (const AnalysisItem* item = try_take()) reached = item->place;
  }
  if (is_drained_) check_ending();
  return reached;
}

bool AnalysisFeed::has_more() {
  wait();
  if (try_take() == nullptr) return false;
  --next_taken_;
  return true;
}

void AnalysisFeed::check_ending() const {
  if (fault_) std::rethrow_exception(fault_);
}

void AnalysisFeed::read_all() {
  std::exception_ptr fault;
  try {
    FeedPlace place;
    while (std::optional<PositionEntry> entry = reader_.next()) {
      AnalysisItem item = item_after(place, std::move(*entry));
      place = item.place;
      if (!publish(std::move(item))) break;
    }
  } catch (...) {
    fault = std::current_exception();
  }
  const std::lock_guard lock(mutex_);
  fault_ = fault;
  has_ended_ = true;
  changed_.notify_all();
}

// Item by item, since the next read may wait on a pipe for any length of time.
bool AnalysisFeed::publish(AnalysisItem item) {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [this] {
    return (ready_.size() < kMostItemsAhead && ready_bytes_ < kMostExtraBytesAhead) ||
           stop_.stop_requested();
  });
  if (stop_.stop_requested()) return false;
  ready_bytes_ += item.extra_bytes;
  ready_.push_back(std::move(item));
  if (ready_.size() == 1) changed_.notify_all();
  return true;
}

}  // namespace foxhound
