#pragma once

#include "engine/search/node/minimax.hpp"
#include "engine/search/node/pvs.hpp"
#include "gpu/search/team.hpp"

namespace foxhound::gpu {

// Searches the jobs that arrive in its mailbox. It touches no host memory, and keeps nothing
// between steps outside its Workspace.
template <class WarpGame, Searcher kSearcher>
class ComputeWarp {
 public:
  using Board = typename WarpGame::Board;

  FH_HD ComputeWarp(const KernelArgs& args, Block& block, int block_number, int warp_in_block)
      : args_(args),
        block_(block),
        mailbox_(block.mailboxes[warp_in_block]),
        block_number_(block_number),
        warp_(block_number * compute_warps(kSearcher) + warp_in_block),
        space_(reinterpret_cast<Workspace<Board>*>(args.workspaces)[warp_]) {}

  // Does a little work. False when the slice is over for this warp.
  FH_HD bool step() {
    if (read_flag(block_.is_closing) != 0) {
      Warp::once([&] { fetch_add(block_.warps_closed, 1); });
      return false;
    }
    if (read_flag(mailbox_.is_busy) == 0 && !take_submission()) {
      Warp::pause(kIdleNanoseconds);
      port().before_node();
    } else if (comes_before(space_.submission.origin.submission,
                            read_flag(block_.first_live_submission))) {
      if constexpr (kIsShared) port().release_from(space_.stack, 0);
      become_idle();
    } else if (search()) {
      become_idle();
    }
    return true;
  }

  // Every warp of the block calls this last. The service warp clears the flag when all have.
  FH_HD static void leave(Block& block) {
    if constexpr (Port::kHasLockstep) {
      static_assert(compute_warps(kSearcher) >= lockstep_warps(kSearcher) &&
                    compute_warps(kSearcher) < Port::Groups::kSeats);
      typename Port::Groups{block.lockstep_arrivals}.leave(
          [&] { return read_flag(block.is_closing) == 0; });
    }
  }

 private:
  static constexpr bool kIsShared = kSearcher == Searcher::kSharedPvs;
  static constexpr bool kIsSmall = kHasSmallTables<WarpGame>;
  using Port = WarpPort<kIsShared, WarpGame::kIsUsual, kIsSmall>;

  static constexpr unsigned kIdleNanoseconds = 2000;
  // Between steps, a shared job drops what others have settled.
  static constexpr int kNodesPerStep = kIsShared ? 64 : Port::kHasLongSteps ? 1024 : 256;

  FH_HD static uint32_t read_flag(uint32_t& flag) {
    return by_one_lane([&] { return peek(flag); });
  }

  FH_HD const Job& job() const { return space_.submission.job; }
  FH_HD Tuned tuned() const { return port().tuned(); }
  FH_HD Port port() const { return {args_, block_, mailbox_, warp_, job()}; }

  FH_HD Board board() const {
    return WarpGame::board(space_.board, args_.weights[job().profile],
                           args_.scratch + warp_ * args_.scratch_stride, space_.stack.cursor.ply);
  }

  FH_HD History history() const {
    const uint32_t number = kIsShared ? block_number_ : private_memory(args_, job(), warp_);
    return {in_device_memory(args_.histories + number * History::counters_for(args_.continuation)),
            kIsShared ? args_.continuation : private_sizes<kIsSmall>(args_, job()).continuation};
  }

  FH_HD auto searcher() const {
    if constexpr (kSearcher == Searcher::kMinimax) {
      return Minimax<Board, WarpStack>(board(), space_.stack);
    } else {
      return Pvs<Board, WarpStack, Port>(board(), space_.stack, port(), history(), tuned(),
                                         job().selectivity);
    }
  }

  FH_HD void become_idle() {
    Warp::once([&] { exchange(mailbox_.is_busy, 0); });
  }

  FH_HD bool take_submission() {
    if (read_flag(mailbox_.has_submission) == 0) return false;
    fence_block();
    Warp::for_each(kWordsIn<Submission>, [&](int i) {
      words_of(space_.submission)[i] = peek(words_of(mailbox_.submission)[i]);
    });
    fence_block();
    Warp::once([&] {
      exchange(mailbox_.is_busy, 1);
      exchange(mailbox_.has_submission, 0);
      fetch_add(mailbox_.nodes, 1);
    });
    if constexpr (kSearcher != Searcher::kMinimax) port().synchronise_table();
    if constexpr (kSearcher == Searcher::kPvs) {
      if (job().series.starts_empty()) {
        port().clear_table();
        Warp::zero(history().counters(), history().bytes());
      }
      fence_device();
      Warp::sync();
    }
    Board::load(space_.board, job().state.template view<typename Board::State>());
    space_.progress.begin(job(), space_.stack, tuned());
    return true;
  }

  // True when the job is done.
  FH_HD bool search() {
    const bool is_member = kIsShared && space_.submission.team != 0;
    if constexpr (kIsShared) {
      if (is_member && follow_team()) return true;
      unwind_to_settled(args_, port(), space_.stack, job().selectivity);
    }
    const int granted = space_.progress.budget(job(), kNodesPerStep);
    int left = granted;
    const bool root_is_done = searcher().run(left);
    Warp::once([&] { fetch_add(mailbox_.nodes, granted - left); });
    const Depth depth_before = space_.progress.result.depth;
    const bool is_done = space_.progress.advance(granted - left, root_is_done,
                                                 kStyleOf<typename Board::State>.prunes, job(),
                                                 space_.stack, tuned());
    if (kSearcher == Searcher::kPvs && is_done && job().series.exists()) {
      port().synchronise_table();
      fence_device();
    }
    if constexpr (kIsShared) {
      if (is_done) port().release_from(space_.stack, 0);
    }
    const bool has_news = is_done || (is_member && space_.progress.result.depth > depth_before);
    if (has_news && (!is_member || leads_team())) report(is_done);
    return is_done;
  }

  FH_HD uint64_t& team_word() const {
    return args_.globals->team_progress[space_.submission.team % Globals::kTeams];
  }

  // Offers this member's completed depth; true for the first to complete it.
  FH_HD bool leads_team() {
    const TeamProgress mine(space_.submission.team, space_.progress.result);
    return mine.is_ahead_of(
        TeamProgress(by_one_lane([&] { return fetch_max(team_word(), mine.word()); })));
  }

  // Goes on from the team's depth, unless it is at work on a later one. True if the job is done.
  FH_HD bool follow_team() {
    const TeamProgress team(by_one_lane([&] { return load_fresh(team_word()); }));
    const Depth below_own = space_.progress.deepening.depth() - 1;
    if (!team.is_ahead_of({space_.submission.team, below_own, Score::kDraw, Move::kNone}))
      return false;
    port().release_from(space_.stack, 0);
    return team.team() != space_.submission.team ||
           space_.progress.adopt(team.depth(), team.score(), team.move(), job(), space_.stack,
                                 tuned());
  }

  FH_HD void report(bool is_final) {
    Warp::once([&] { space_.progress.result.is_final = is_final; });
    while (read_flag(mailbox_.has_report) != 0) Warp::pause(kIdleNanoseconds);
    fence_block();
    Warp::for_each(kWordsIn<JobResult>, [&](int i) {
      exchange(words_of(mailbox_.report.result)[i], words_of(space_.progress.result)[i]);
    });
    Warp::once([&] {
      exchange(words_of(mailbox_.report.origin)[0], words_of(space_.submission.origin)[0]);
    });
    fence_block();
    Warp::once([&] { exchange(mailbox_.has_report, 1); });
  }

  const KernelArgs& args_;
  Block& block_;
  Mailbox& mailbox_;
  int block_number_;
  int warp_;
  Workspace<Board>& space_;
};

}  // namespace foxhound::gpu
