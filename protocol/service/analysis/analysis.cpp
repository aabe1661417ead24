#include "protocol/service/analysis/analysis.hpp"

#include <algorithm>
#include <deque>

#include "protocol/service/analysis/analysis_json.hpp"
#include "protocol/service/analysis/analysis_pgn.hpp"

namespace foxhound {
namespace {

class BatchAnalyser {
 public:
  BatchAnalyser(AnalysisFeed& feed, JobRunner& runner, const AnalysisSettings& settings,
                const AnalysisSinks& sinks)
      : feed_(feed),
        runner_(runner),
        settings_(settings),
        sinks_(sinks),
        window_limit_(std::max(kSmallestWindow, kWindowPerAppetite * runner.appetite())) {}

  AnalysisTotals run() {
    for (;;) {
      size_t steps = repeat(&BatchAnalyser::collect_one);
      steps += repeat(&BatchAnalyser::submit_one);
      steps += repeat(&BatchAnalyser::write_one);
      if (steps == 0 || text_.size() >= kWriteBytes) flush();
      if (steps > 0) continue;
      if (!window_.empty()) {
        runner_.wait();
      } else if (feed_.is_drained()) {
        return totals_;
      } else {
        feed_.wait();
      }
    }
  }

 private:
  // Later jobs go on while a slow one holds up the output, until the window is full.
  static constexpr size_t kWindowPerAppetite = 16;
  static constexpr size_t kSmallestWindow = 8192;
  static constexpr size_t kMostExtraBytes = size_t{64} << 20;
  // A slow job releases a long run of lines; the runner is fed while they are written.
  static constexpr size_t kStepsPerTurn = 256;
  static constexpr size_t kWriteBytes = size_t{256} * 1024;
  // A job's id holds its slot's number, and above that its number within the slot.
  static constexpr int kSlotBits = 48;

  struct Slot {
    explicit Slot(AnalysisItem taken) : item(std::move(taken)) {}

    AnalysisItem item;
    std::optional<PositionSearch> search;
  };

  size_t repeat(bool (BatchAnalyser::*step)()) {
    size_t steps = 0;
    while (steps < kStepsPerTurn && (this->*step)()) ++steps;
    return steps;
  }

  PositionSearch& search_in(uint64_t slot) { return window_.at(slot - first_slot_).search.value(); }

  bool collect_one() {
    JobResult result;
    if (!runner_.try_collect(result)) return false;
    --running_;
    const uint64_t slot = result.id & ((uint64_t{1} << kSlotBits) - 1);
    PositionSearch& search = search_in(slot);
    const bool had_job = search.has_job();
    search.take(result.id >> kSlotBits, result);
    if (search.has_job() && !had_job) slots_with_jobs_.push_back(slot);
    return true;
  }

  bool submit_one() {
    if (!job_is_waiting_) {
      if (slots_with_jobs_.empty() && !admit_one()) return false;
      if (slots_with_jobs_.empty()) return true;
      const uint64_t slot = slots_with_jobs_.front();
      search_in(slot).next_job(job_);
      job_.id = job_.id << kSlotBits | slot;
      if (!search_in(slot).has_job()) slots_with_jobs_.pop_front();
      ++running_;
    }
    job_is_waiting_ = !runner_.try_submit(job_);
    return !job_is_waiting_;
  }

  bool has_room() const {
    // A position's second round of jobs should not queue behind thousands of first rounds.
    const bool has_rounds = settings_.lines > 1 || settings_.tablebase != nullptr;
    return window_.size() < window_limit_ && extra_bytes_ < kMostExtraBytes &&
           (!has_rounds || running_ < 4 * runner_.appetite());
  }

  bool admit_one() {
    AnalysisItem* item = has_room() ? feed_.try_take() : nullptr;
    if (item == nullptr) return false;
    extra_bytes_ += item->extra_bytes;
    Slot& slot = window_.emplace_back(std::move(*item));
    if (slot.item.entry.game) {
      slot.search.emplace(*slot.item.entry.game, settings_);
      slots_with_jobs_.push_back(first_slot_ + window_.size() - 1);
    }
    return true;
  }

  bool write_one() {
    if (window_.empty()) return false;
    const auto& [item, search] = window_.front();
    if (search && !search->is_done()) return false;
    for (const std::string& warning : item.entry.warnings) sinks_.warn(item.entry.line, warning);
    if (search) {
      write_position(item, search->analysis());
    } else {
      write_ending(item.entry);
    }
    totals_.place = item.place;
    if (game_.empty()) written_totals_ = totals_;
    extra_bytes_ -= item.extra_bytes;
    window_.pop_front();
    ++first_slot_;
    return true;
  }

  void write_position(const AnalysisItem& item, const PositionAnalysis& analysis) {
    ++totals_.positions;
    totals_.nodes += analysis.nodes;
    if (settings_.annotates_games) return game_.push_back(analysis);
    append_result_line(text_, item, analysis, settings_.lines > 0);
  }

  // A bad record, or the end of a game that is being annotated.
  void write_ending(const PositionEntry& entry) {
    totals_.bad_records += entry.error.empty() ? 0 : 1;
    if (!settings_.annotates_games) return append_error_line(text_, entry);
    if (!entry.error.empty()) sinks_.warn(entry.line, entry.error);
    if (entry.script) text_ += annotated_pgn(*entry.script, game_, settings_.lines > 0);
    game_.clear();
  }

  void flush() {
    if (!text_.empty()) sinks_.write(text_, written_totals_);
    text_.clear();
  }

  AnalysisFeed& feed_;
  JobRunner& runner_;
  const AnalysisSettings& settings_;
  const AnalysisSinks& sinks_;
  Job job_;
  bool job_is_waiting_ = false;  // The runner has not yet taken `job_`.
  size_t running_ = 0;
  std::deque<Slot> window_;  // From the oldest record not yet written, which is `first_slot_`.
  uint64_t first_slot_ = 0;
  size_t window_limit_;
  size_t extra_bytes_ = 0;
  std::deque<uint64_t> slots_with_jobs_;
  std::vector<PositionAnalysis> game_;  // The positions so far of a game that is being annotated.
  std::string text_;
  AnalysisTotals totals_;
  AnalysisTotals written_totals_;  // Up to the end of `text_`.
};

}  // namespace

AnalysisTotals analyze_positions(AnalysisFeed& feed, JobRunner& runner,
                                 const AnalysisSettings& settings, const AnalysisSinks& sinks) {
  return BatchAnalyser(feed, runner, settings, sinks).run();
}

}  // namespace foxhound
