// What the host and the resident kernel say to each other, through mapped memory.
#pragma once

#include "engine/search/jobs/job.hpp"
#include "engine/search/table/table_entry.hpp"
#include "gpu/runtime/atomics.hpp"

namespace foxhound::gpu {

// Jobs, results and entries are numbered in order, and the numbers wrap.
FH_HD constexpr bool comes_before(uint32_t a, uint32_t b) {
  return static_cast<int32_t>(a - b) < 0;
}

// Whom a result is for.
struct alignas(8) Origin {
  uint32_t submission = 0;
  // For a minimax subtree, the Split that it hangs from (counted from one) and the move to it.
  uint16_t split = 0;
  uint16_t move = 0;
};

// A job for one warp. A team has one submission for each member.
struct alignas(16) Submission {
  Job job;
  Origin origin;
  uint32_t team = 0;  // Counted from one; zero for a warp on its own.
};

struct alignas(16) Report {
  JobResult result;
  Origin origin;
};

struct alignas(32) SubmissionSlot {
  Submission submission;
  uint32_t taken;  // The number after the last submission read from here.
};

struct alignas(32) ReportSlot {
  Report report;
  uint32_t posted;  // The number after that of the report here.
};

// Written by the host alone. One service warp mirrors it into device memory for the others.
struct alignas(16) Orders {
  uint32_t submissions_issued;
  uint32_t first_live_submission;  // Earlier ones are cancelled.
  uint32_t slice_to_end;           // That slice has no work left.
  uint32_t unused;
};

// The deepest result that a team has completed, in a word that only grows.
class TeamProgress {
 public:
  FH_HD explicit TeamProgress(uint64_t word) : word_(word) {}

  FH_HD TeamProgress(uint32_t team, Depth depth, Score score, Move move)
      : word_(uint64_t{team << 7 | static_cast<uint32_t>(plies(depth))} << 32 |
              static_cast<uint32_t>(points(score)) << 16 | code(move)) {}

  FH_HD TeamProgress(uint32_t team, const JobResult& result)
      : TeamProgress(team, result.depth, result.score,
                     result.line_length > 0 ? result.line[0] : Move::kNone) {}

  FH_HD uint64_t word() const { return word_; }
  FH_HD bool is_ahead_of(TeamProgress other) const { return word_ >> 32 > other.word_ >> 32; }
  FH_HD uint32_t team() const { return static_cast<uint32_t>(word_ >> 39); }
  FH_HD Depth depth() const { return Depth(word_ >> 32 & 127); }
  FH_HD Score score() const { return Score(static_cast<int32_t>(word_) >> 16); }
  FH_HD Move move() const { return Move(word_ & 0xFFFF); }

 private:
  uint64_t word_;
};

// A lossy ring of table entries. A record carries its lap in place of the key bits that the entry
// repeats, and is masked with the entry, so the reader can tell a stale or torn one.
struct EntryRing {
  static constexpr uint32_t kSize = 1 << 14;
  WordPair records[kSize];

  FH_HD void write(uint32_t number, KeyedEntry keyed) {
    const uint64_t key_and_lap = (keyed.key & ~uint64_t{TableEntry::kCheckMask}) | number / kSize;
    store_through(records[number % kSize],
                  WordPair{key_and_lap ^ keyed.entry.word(), keyed.entry.word()});
  }

  // How many laps the record at `number` is ahead of it, or -1 if it has not been written yet.
  FH_HD int read(uint32_t number, KeyedEntry& keyed) const {
    constexpr uint32_t kMostLapsAhead = 1 << 10;
    const WordPair record = load_fresh(records[number % kSize]);
    const uint64_t key_and_lap = record.first ^ record.second;
    const uint32_t ahead =
        (static_cast<uint32_t>(key_and_lap) - number / kSize) & TableEntry::kCheckMask;
    keyed = {(key_and_lap & ~uint64_t{TableEntry::kCheckMask}) |
                 (record.second & TableEntry::kCheckMask),
             TableEntry(record.second)};
    return record.second != 0 && ahead < kMostLapsAhead ? static_cast<int>(ahead) : -1;
  }
};

struct Channels {
  alignas(128) Orders orders;
  uint64_t host_progress;       // A TeamProgress: what the CPU has completed of a team's job.
  alignas(128) uint64_t nodes;  // All that the device has searched.
  alignas(128) EntryRing to_device;
  EntryRing to_host;
};

}  // namespace foxhound::gpu
