// The resident kernel's memory: what a block's warps share, and what all blocks share.
#pragma once

#include "engine/search/jobs/job_progress.hpp"
#include "engine/search/table/replacement.hpp"
#include "gpu/runtime/warp.hpp"
#include "gpu/search/channels.hpp"
#include "gpu/search/lockstep.hpp"

namespace foxhound::gpu {

// Each game has a kernel for each, as code size is speed and registers are short.
enum class Searcher { kPvs, kSharedPvs, kMinimax };

// A block is these and one service warp, whose lane i serves compute warp i. A team gains more from
// quick members than from many, so its blocks are smaller, and each warp has more registers.
FH_HD constexpr int compute_warps(Searcher searcher) {
  return searcher == Searcher::kSharedPvs ? 19 : 31;
}
// How many of them enter each node together, in a kernel with lockstep.
FH_HD constexpr uint32_t lockstep_warps(Searcher searcher) {
  return searcher == Searcher::kSharedPvs ? 16 : 24;
}
inline constexpr int kMostComputeWarps = kLanes - 1;

// The shared table, or a private one.
struct DeviceTable {
  uint32_t first_bucket;
  uint32_t bucket_count;
  uint32_t generation;
};

// Between a compute warp and its service warp, in shared memory. Every access is an atomic. The
// table messages are whole in one word each, with zero for none, so they need no fence.
struct Mailbox {
  uint64_t lookup;
  uint64_t reply;
  uint64_t store_key;  // Written before, and cleared after, `store_entry`.
  uint64_t store_entry;
  uint32_t has_submission;
  uint32_t has_report;
  uint32_t is_busy;
  uint32_t nodes;    // Not yet added to the totals.
  uint32_t lookups;  // Likewise, of those that the compute warp did itself.
  Submission submission;
  Report report;
};

// A block's shared memory. It is saved between slices.
struct Block {
  uint32_t first_live_submission;
  uint32_t is_closing;
  uint32_t warps_closed;
  uint32_t lockstep_arrivals;
  // The service warp's own: submissions claimed and not yet fetched, and room to work.
  uint32_t next_claimed;
  uint32_t end_claimed;
  DeviceTable tables[kMostComputeWarps];  // For each mailbox's job.
  Submission staged_submission;
  Report staged_report;
  Mailbox mailboxes[kMostComputeWarps];
};

struct Totals {
  uint64_t nodes;
  uint64_t served_lookups;
  uint64_t own_lookups;
};

// Device-wide counters, each group in its own cache line.
struct Globals {
  static constexpr uint32_t kTeams = 256;  // At most this many at once.
  static constexpr uint32_t kClaims = 1 << 17;

  alignas(128) Orders orders;
  uint32_t submissions_claimed;
  alignas(128) uint32_t reports_posted;
  uint32_t entries_exported;
  uint32_t entries_imported;
  alignas(128) Totals totals;
  alignas(128) uint64_t team_progress[kTeams];
  uint32_t claims[kClaims];  // The moves that team members are inside.
};

// A minimax node whose children have been handed out.
struct Split {
  Submission submission;
  uint64_t nodes;
  uint32_t best;  // The score, then the move.
  int32_t children_left;
  uint32_t is_in_use;
};

struct SplitQueue {
  static constexpr int kSplitsPerBlock = kLanes;
  static constexpr int kMostBlocks = 1024;
  static constexpr uint32_t kSize = 1 << 19;  // Holds a full move list from every block at once.

  int32_t available;
  uint32_t written;
  uint32_t read;
  uint32_t children[kSize];  // A Split's number and a move, or zero.
};

// How teams work.
struct TeamRules {
  Depth defer_depth{Tunables{}.team_defer_depth};
  uint32_t lead_eighths = Tunables{}.team_lead_eighths;
  Depth export_depth{Tunables{}.team_export_depth};  // Shared entries this deep go to the host.

  // Some members prepare later depths. The first does not, so that the team goes on if those stall.
  uint8_t lead_of(uint32_t member) const {
    constexpr uint32_t kLongestLead = 3;
    return (member + 7) % 8 < lead_eighths ? 1 + member / 8 % kLongestLead : 0;
  }
};

FH_HD Searcher searcher_for(const Job& job) {
  if (uses_minimax(job)) return Searcher::kMinimax;
  return job.scope == TableScope::kShared ? Searcher::kSharedPvs : Searcher::kPvs;
}

// Calls `use` with the searcher as a compile-time constant.
template <class Use>
auto with_searcher(Searcher searcher, Use use) {
  if (searcher == Searcher::kPvs) return use(std::integral_constant<Searcher, Searcher::kPvs>{});
  if (searcher == Searcher::kSharedPvs)
    return use(std::integral_constant<Searcher, Searcher::kSharedPvs>{});
  return use(std::integral_constant<Searcher, Searcher::kMinimax>{});
}

// A game whose kernel for private jobs cuts their tables down to the memory set aside.
template <class WarpGame>
struct WithSmallTables : WarpGame {};

template <class WarpGame>
inline constexpr bool kHasSmallTables = false;
template <class WarpGame>
inline constexpr bool kHasSmallTables<WithSmallTables<WarpGame>> = true;

struct KernelArgs {
  static constexpr int kMostProfiles = 2;

  Channels* channels;
  SubmissionSlot* submissions;
  ReportSlot* reports;
  uint32_t ring_size;  // Of both; a power of two.

  Globals* globals;
  Block* blocks;
  int block_count;
  Searcher searcher;
  SplitQueue* split_queue;  // For Searcher::kMinimax.
  Split* splits;

  // The shared table, or a private one for each warp or series.
  TableBucket* buckets;
  uint32_t shared_buckets;
  uint32_t generation;
  PrivateSizes private_sizes;
  uint32_t series_places;  // Zero unless the private jobs come in series.
  // One for each block in shared scope, and otherwise one for each table.
  int16_t* histories;
  uint32_t continuation;  // The size that each has room for.

  std::byte* workspaces;
  std::byte* scratch;
  size_t scratch_stride;
  const void* weights[kMostProfiles];
  uint32_t profile_count;
  bool has_usual_weights;  // In every profile.
  bool has_small_tables;   // Memory was short, so `private_sizes` are less than jobs may ask for.

  TeamRules team_rules;
  bool service_lookups = true;
  uint32_t slice;
  uint64_t slice_nanoseconds;

  FH_HD int warp_count() const { return block_count * compute_warps(searcher); }
};

using WarpStack = SearchStack<kJobMaxPly, JobResult::kMaxLine>;

// All that a compute warp knows, in device memory, so that any step may be a slice's last.
template <class Board>
struct alignas(128) Workspace {
  Submission submission;
  JobProgress<Warp, WarpStack> progress;
  WarpStack stack;
  typename Board::Memory board;
};

}  // namespace foxhound::gpu
