#pragma once

#include "gpu/search/device_table.hpp"
#include "gpu/search/splitter.hpp"

namespace foxhound::gpu {

// A service warp's traffic in jobs: submissions from the host's ring to the mailboxes, and reports
// back.
template <Game G, Searcher kSearcher>
class Dispatcher {
 public:
  FH_HD Dispatcher(const KernelArgs& args, Block& block, int block_number)
      : args_(args), block_(block), block_number_(block_number) {}

  // Posts all finished reports as one group, behind one fence.
  FH_HD void post_reports() {
    const uint32_t ready =
        mailboxes_where([](Mailbox& mailbox) { return peek(mailbox.has_report) != 0; });
    if (ready == 0) return;
    fence_block();
    uint32_t first = 0;
    int count = 0;
    if (!kSplits) first = reserve_reports(count_bits(ready));
    FH_NO_UNROLL
    for (uint32_t mailboxes = ready; mailboxes != 0;) {
      Report& report = block_.mailboxes[take_first_lane(mailboxes)].report;
      Warp::for_each(kWordsIn<Report>,
                     [&](int i) { words_of(block_.staged_report)[i] = peek(words_of(report)[i]); });
      if (!kSplits) {
        write_staged_report(first + count++);
      } else {
        fold_staged_report();
      }
    }
    publish_reports(first, count);
    Warp::each([&](int lane) {
      if (has_lane(ready, lane)) exchange(block_.mailboxes[lane].has_report, 0);
    });
  }

  FH_HD void fill_mailboxes(const Orders& orders) {
    const uint32_t empty =
        mailboxes_where([](Mailbox& mailbox) { return peek(mailbox.has_submission) == 0; });
    uint32_t idle =
        empty & mailboxes_where([](Mailbox& mailbox) { return peek(mailbox.is_busy) == 0; });
    const int unclaimed = static_cast<int>(orders.submissions_issued - by_one_lane([&] {
                                             return load_fresh(args_.globals->submissions_claimed);
                                           }));
    // A job waits behind a busy warp only when no other warp can be left idle by that.
    uint32_t busy = unclaimed > args_.warp_count() ? empty & ~idle : 0;
    if (block_.next_claimed == block_.end_claimed && unclaimed > 0) {
      // An even share, which spreads a small team over the multiprocessors.
      claim_submissions(
          lesser(count_bits(idle | busy), (unclaimed + args_.block_count - 1) / args_.block_count));
    }
    FH_NO_UNROLL
    for (int tries = 0; tries < kLanes && (idle | busy) != 0; ++tries) {
      const Staged staged = stage_submission(orders, idle != 0);
      if (staged == Staged::kNothing) return;
      if (staged == Staged::kDealtWith || is_answered_by_table() || is_split()) continue;
      hand_over(block_.mailboxes[idle != 0 ? take_first_lane(idle) : take_first_lane(busy)]);
    }
  }

 private:
  static constexpr int kComputeWarps = compute_warps(kSearcher);
  static constexpr bool kSplits = kSearcher == Searcher::kMinimax;

  enum class Staged { kNothing, kDealtWith, kSubmission };

  template <class Test>
  FH_HD uint32_t mailboxes_where(Test test) const {
    return Warp::ballot(
        [&](int lane) { return lane < kComputeWarps && test(block_.mailboxes[lane]); });
  }

  FH_HD Splitter<G> splitter() const { return {args_, block_number_}; }
  FH_HD ReportSlot& report_slot(uint32_t number) const {
    return args_.reports[number & (args_.ring_size - 1)];
  }

  FH_HD uint32_t reserve_reports(int count) const {
    return by_one_lane([&] { return fetch_add(args_.globals->reports_posted, count); });
  }

  FH_HD void write_staged_report(uint32_t number) const {
    Warp::for_each(kWordsIn<Report>, [&](int i) {
      store_through(words_of(report_slot(number).report)[i], words_of(block_.staged_report)[i]);
    });
  }

  FH_HD void publish_reports(uint32_t first, int count) const {
    fence_system();
    Warp::for_each(count,
                   [&](int i) { store_through(report_slot(first + i).posted, first + i + 1); });
  }

  FH_HD void post_staged_report() const {
    const uint32_t number = reserve_reports(1);
    write_staged_report(number);
    publish_reports(number, 1);
  }

  FH_HD void fold_staged_report() const {
    const uint32_t is_complete =
        by_one_lane([&]() -> uint32_t { return splitter().fold(block_.staged_report); });
    if (is_complete != 0) post_staged_report();
  }

  // Several blocks may claim at once and overshoot; they hold those numbers until they are issued.
  FH_HD void claim_submissions(int count) {
    if (count == 0) return;
    Warp::once([&] {
      block_.next_claimed = fetch_add(args_.globals->submissions_claimed, count);
      block_.end_claimed = block_.next_claimed + count;
    });
  }

  FH_HD Staged stage_submission(const Orders& orders, bool has_idle_warp) {
    const uint32_t number = block_.next_claimed;
    if (number == block_.end_claimed || !comes_before(number, orders.submissions_issued)) {
      return kSplits && has_idle_warp ? stage_child() : Staged::kNothing;
    }
    SubmissionSlot& slot = args_.submissions[number & (args_.ring_size - 1)];
    const bool is_live = !comes_before(number, orders.first_live_submission);
    if (is_live) {
      const auto* pairs = reinterpret_cast<const WordPair*>(&slot.submission);
      Warp::for_each(kWordsIn<Submission> / 2, [&](int i) {
        reinterpret_cast<WordPair*>(&block_.staged_submission)[i] = load_fresh(pairs[i]);
      });
    }
    Warp::once([&] {
      store_through(slot.taken, number + 1);
      block_.next_claimed = number + 1;
    });
    return is_live ? Staged::kSubmission : Staged::kDealtWith;
  }

  FH_HD Staged stage_child() {
    const auto staged = Staged(by_one_lane([&] {
      bool is_drawn = false;
      if (!splitter().has_children() || !splitter().take_child(block_.staged_submission, is_drawn))
        return static_cast<int>(Staged::kNothing);
      return static_cast<int>(is_drawn ? Staged::kDealtWith : Staged::kSubmission);
    }));
    Warp::sync();
    if (staged == Staged::kDealtWith) {
      stage_answer(TableEntry(0, Move::kNone, Score::kDraw, Depth::kZero, Bound::kExact, false));
      fold_staged_report();
    }
    return staged;
  }

  FH_HD void stage_answer(TableEntry entry) {
    Warp::once([&] {
      JobResult& result = block_.staged_report.result;
      result.id = block_.staged_submission.job.id;
      result.nodes = 1;
      result.score = entry.score();
      result.depth = entry.depth();
      result.bound = entry.bound();
      result.is_final = true;
      result.line_length = 0;  // The entry's move has not been checked.
      block_.staged_report.origin = block_.staged_submission.origin;
    });
  }

  FH_HD bool is_answered_by_table() {
    const Job& job = block_.staged_submission.job;
    if (kSearcher != Searcher::kSharedPvs || job.kind != JobKind::kSelective ||
        block_.staged_submission.team != 0)
      return false;
    const TableEntry entry(by_one_lane(
        [&] { return probe_table(args_, shared_table(args_), job.state.view<G>().key()).word(); }));
    // An exact value is wanted with its line.
    if (!answers(entry, job.depth, job.window, 0, job.selectivity) ||
        bound_of(entry.score(), job.window) == Bound::kExact)
      return false;
    stage_answer(entry);
    post_staged_report();
    return true;
  }

  FH_HD bool is_split() const {
    return kSplits && by_one_lane([&]() -> uint32_t {
                        return splitter().try_split(block_.staged_submission);
                      }) != 0;
  }

  FH_HD void hand_over(Mailbox& mailbox) const {
    fence_block();
    Warp::for_each(kWordsIn<Submission>, [&](int i) {
      exchange(words_of(mailbox.submission)[i], words_of(block_.staged_submission)[i]);
    });
    fence_block();
    Warp::once([&] { exchange(mailbox.has_submission, 1); });
  }

  const KernelArgs& args_;
  Block& block_;
  int block_number_;
};

}  // namespace foxhound::gpu
