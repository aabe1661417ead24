#include "protocol/service/analysis/record_window.hpp"

#include <algorithm>
#include <deque>

namespace foxhound {
namespace {

class RecordWindow {
 public:
  RecordWindow(AnalysisFeed& feed, JobRunner& runner, const RecordMaker& maker,
               const AnalysisSinks& sinks)
      : feed_(feed), runner_(runner), maker_(maker), sinks_(sinks) {}

  AnalysisTotals run() {
    for (;;) {
      size_t steps = repeat(&RecordWindow::collect_one);
      steps += repeat(&RecordWindow::submit_one);
      steps += repeat(&RecordWindow::write_one);
      report(steps == 0);
      if (steps > 0) continue;
      if (!window_.empty()) {
        runner_.wait();
      } else if (feed_.is_drained()) {
        return batch_.totals;
      } else {
        feed_.wait();
      }
    }
  }

 private:
  // Later jobs go on while a slow one holds up the output, until the window is full.
  static constexpr size_t kItemsPerAppetite = 16;
  static constexpr size_t kFewestItems = 8192;
  static constexpr size_t kMostExtraBytes = size_t{64} << 20;
  // A slow job releases a long run of lines; the runner is fed while they are written.
  static constexpr size_t kStepsPerTurn = 256;
  static constexpr size_t kWriteBytes = size_t{256} * 1024;
  static constexpr Milliseconds kBetweenProgress{250};
  // A job's id holds its slot's number, and above that its number within the slot.
  static constexpr int kSlotBits = 64 - Record::kJobIdBits;

  size_t repeat(bool (RecordWindow::*step)()) {
    size_t steps = 0;
    while (steps < kStepsPerTurn && (this->*step)()) ++steps;
    return steps;
  }

  Record& record_in(uint64_t slot) { return *window_.at(slot - first_slot_); }

  bool collect_one() {
    JobResult result;
    if (!runner_.try_collect(result)) return false;
    --running_;
    ++searches_;
    const uint64_t slot = result.id & ((uint64_t{1} << kSlotBits) - 1);
    Record& record = record_in(slot);
    const bool had_job = record.has_job();
    record.take(result.id >> kSlotBits, result);
    if (record.has_job() && !had_job) slots_with_jobs_.push_back(slot);
    return true;
  }

  bool submit_one() {
    if (!job_is_waiting_) {
      if (slots_with_jobs_.empty() && !admit_one()) return false;
      if (slots_with_jobs_.empty()) return true;
      const uint64_t slot = slots_with_jobs_.front();
      record_in(slot).next_job(job_);
      job_.id = job_.id << kSlotBits | slot;
      if (!record_in(slot).has_job()) slots_with_jobs_.pop_front();
      ++running_;
    }
    job_is_waiting_ = !runner_.try_submit(job_);
    return !job_is_waiting_;
  }

  bool has_room() const {
    // A record that is only partly read must come in whole.
    if (window_.empty()) return true;
    // A record's second round of jobs should not queue behind thousands of first rounds.
    const size_t appetite = runner_.appetite();
    return items_ < std::max(kFewestItems, kItemsPerAppetite * appetite) &&
           extra_bytes_ < kMostExtraBytes && (!maker_.has_rounds || running_ < 4 * appetite);
  }

  bool admit_one() {
    AnalysisItem* item = has_room() ? feed_.try_take() : nullptr;
    if (item == nullptr) return false;
    ++items_;
    extra_bytes_ += item->extra_bytes;
    std::unique_ptr<Record> record = maker_.take(std::move(*item));
    if (!record) return true;
    if (record->has_job()) slots_with_jobs_.push_back(first_slot_ + window_.size());
    window_.push_back(std::move(record));
    return true;
  }

  bool write_one() {
    if (window_.empty() || !window_.front()->is_done()) return false;
    for (const AnalysisItem& item : window_.front()->items()) {
      for (const std::string& warning : item.entry.warnings) sinks_.warn(item.entry.line, warning);
      --items_;
      extra_bytes_ -= item.extra_bytes;
      batch_.totals.place = item.place;
    }
    window_.front()->write(batch_, sinks_);
    window_.pop_front();
    ++first_slot_;
    return true;
  }

  void report(bool is_idle) {
    const Clock::time_point now = Clock::now();
    if (now - last_progress_ >= kBetweenProgress) {
      sinks_.progress(batch_.totals, searches_);
      last_progress_ = now;
    }
    const bool is_due = is_idle && (window_.empty() || now - last_write_ >= sinks_.between_writes);
    if (batch_.text.empty() || (!is_due && batch_.text.size() < kWriteBytes)) return;
    sinks_.write(batch_);
    batch_.text.clear();
    batch_.journal.clear();
    last_write_ = now;
  }

  AnalysisFeed& feed_;
  JobRunner& runner_;
  const RecordMaker& maker_;
  const AnalysisSinks& sinks_;
  Job job_;
  bool job_is_waiting_ = false;  // The runner has not yet taken `job_`.
  size_t running_ = 0;
  uint64_t searches_ = 0;
  // From the oldest record not yet written, which is `first_slot_`.
  std::deque<std::unique_ptr<Record>> window_;
  uint64_t first_slot_ = 0;
  size_t items_ = 0;
  size_t extra_bytes_ = 0;
  std::deque<uint64_t> slots_with_jobs_;
  OutputBatch batch_;
  Clock::time_point last_write_;
  Clock::time_point last_progress_ = Clock::now();
};

}  // namespace

AnalysisTotals search_records(AnalysisFeed& feed, JobRunner& runner, const RecordMaker& maker,
                              const AnalysisSinks& sinks) {
  return RecordWindow(feed, runner, maker, sinks).run();
}

}  // namespace foxhound
