#pragma once

#include "engine/search/node/abdada.hpp"
#include "gpu/search/device_table.hpp"

namespace foxhound::gpu {

// The messages in a mailbox. None is zero.
struct Message {
  // The table does not use this bit of a key.
  static constexpr uint64_t kIsKey = 1U << 31;
  static constexpr uint64_t kNotFound = 1;

  FH_HD static uint64_t of_key(uint64_t key) { return key | kIsKey; }
  FH_HD static bool is_key(uint64_t word) { return (word & kIsKey) != 0; }

  // Sent as a lookup before each job. Its reply means that the warp's earlier stores are done.
  FH_HD static uint64_t of_table(DeviceTable table) {
    const uint32_t size_bits = highest_bit(table.bucket_count);
    return uint64_t{table.first_bucket} << 32 | table.generation << 8 | size_bits << 1 | 1;
  }

  // For a private one, whose size is a power of two.
  FH_HD static DeviceTable table(uint64_t word) {
    const auto low = static_cast<uint32_t>(word);
    return {static_cast<uint32_t>(word >> 32), 1U << (low >> 1 & 31), low >> 8};
  }
};

// A compute warp's side of Pvs's Port. Table traffic goes in the mailbox to the service warp.
// The usual kernel is the one for a game's usual weights and the service warp's lookups.
template <bool kIsShared, bool kIsUsual, bool kIsSmall>
class WarpPort {
 public:
  static constexpr bool kHasTeams = kIsShared;
  static constexpr bool kHasLockstep = kIsUsual;
  static constexpr bool kHasLongSteps = kIsUsual && !kIsShared;
  using Groups = Lockstep<lockstep_warps(kIsShared ? Searcher::kSharedPvs : Searcher::kPvs)>;

  FH_HD WarpPort(const KernelArgs& args, Block& block, Mailbox& mailbox, int warp, const Job& job)
      : args_(args), block_(block), mailbox_(mailbox), warp_(warp), job_(job) {}

  FH_HD DeviceTable table() const {
    return kIsShared ? shared_table(args_) : private_table<kIsSmall>(args_, job_, warp_);
  }

  // Before a job's first node, and after the last of one in a series, whose next job may run on
  // another multiprocessor.
  FH_HD void synchronise_table() const {
    ask(Message::of_table(table()));
    await_reply();
  }

  FH_HD void clear_table() const {
    Warp::zero(args_.buckets + table().first_bucket, table().bucket_count * sizeof(TableBucket));
  }

  FH_HD void request(uint64_t key) const {
    if (is_served()) ask(Message::of_key(key));
  }

  FH_HD TableEntry reply(uint64_t key) const {
    if (rarely(!is_served())) return look_up_alone(key);
    return await_reply();
  }

  FH_HD void store(uint64_t key, TableEntry entry) const {
    if (rarely(!is_served())) {
      Warp::once([&] { store_in_table<kIsShared>(args_, table(), key, entry); });
      return;
    }
    FH_NO_UNROLL
    while (rarely(by_one_lane([&]() -> uint32_t {
                    return compare_exchange(mailbox_.store_key, 0, Message::of_key(key));
                  }) != 0)) {
      Warp::pause(kWaitNanoseconds);
    }
    Warp::once([&] { exchange(mailbox_.store_entry, entry.word()); });
  }

  FH_HD void before_node() const {
    if constexpr (kHasLockstep) Groups{block_.lockstep_arrivals}.join();
  }

  // The card idles while a slice waits for its last warps, so long steps end early.
  FH_HD bool is_closing() const {
    return kHasLongSteps && by_one_lane([&] { return peek(block_.is_closing); }) != 0;
  }

  FH_HD static void used(TableEntry /*entry*/) {}
  FH_HD bool allows_all_root_moves() const { return job_.root_moves.count == 0; }
  FH_HD bool allows_root_move(Move move) const { return job_.root_moves.allow<Warp>(move); }
  FH_HD static void finished_root_move(Move /*move*/, int /*budget_left*/) {}

  // A team has more warps than a narrow tree has work for.
  FH_HD int lmr_discount() const { return kIsShared ? tuned().team_lmr_discount() : 0; }

  FH_HD uint32_t member() const { return warp_; }
  FH_HD bool defers_at(Depth depth) const { return depth >= args_.team_rules.defer_depth; }
  FH_HD int spread_eighths() const { return tuned().team_spread_eighths(); }

  FH_HD bool claim(Claim claim) const {
    const uint32_t tag = claim.tag();
    return by_one_lane([&] { return exchange(slot_of(claim), tag); }) != tag;
  }

  FH_HD void release(Claim claim) const {
    Warp::once([&] { store_through(slot_of(claim), 0); });
  }

  FH_HD void release_from(const WarpStack& stack, int first_ply) const {
    release_claims<Warp>(stack, first_ply, [&](Claim claim) { store_through(slot_of(claim), 0); });
  }

  // The host has given every job its values, as a choice of two memories would slow each read.
  FH_HD Tuned tuned() const { return Tuned(job_.tunables.own()); }

 private:
  static constexpr unsigned kWaitNanoseconds = 200;

  FH_HD bool is_served() const { return kIsUsual || args_.service_lookups; }

  FH_HD void ask(uint64_t message) const {
    Warp::once([&] { exchange(mailbox_.lookup, message); });
  }

  FH_HD TableEntry await_reply() const {
    FH_NO_UNROLL
    for (;;) {
      const uint64_t word = by_one_lane([&] { return exchange(mailbox_.reply, 0); });
      if (word != 0) return TableEntry(word);
      Warp::pause(kWaitNanoseconds);
    }
  }

  FH_HD TableEntry look_up_alone(uint64_t key) const {
    return TableEntry(by_one_lane([&] {
      fetch_add(mailbox_.lookups, 1);
      return probe_table(args_, table(), key).word();
    }));
  }

  FH_HD uint32_t& slot_of(Claim claim) const {
    return args_.globals->claims[claim.hash() % Globals::kClaims];
  }

  const KernelArgs& args_;
  Block& block_;
  Mailbox& mailbox_;
  uint32_t warp_;
  const Job& job_;
};

}  // namespace foxhound::gpu
