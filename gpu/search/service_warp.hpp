#pragma once

#include "gpu/search/dispatcher.hpp"
#include "gpu/search/warp_port.hpp"

namespace foxhound::gpu {

// Does a block's slow memory work: hash lookups and stores in every step, and now and then the
// traffic with the host.
template <Game G, Searcher kSearcher>
class ServiceWarp {
 public:
  // `now()` gives nanoseconds.
  template <class Now>
  FH_HD ServiceWarp(const KernelArgs& args, Block& block, int block_number, Now now)
      : args_(args),
        block_(block),
        block_number_(block_number),
        deadline_(now() + args.slice_nanoseconds) {}

  // False once the slice is over and every compute warp has left.
  template <class Now>
  FH_HD bool step(Now now) {
    serve_tables();
    if (!rarely(rounds_++ % kRoundsPerChores == 0)) return true;
    const bool all_have_closed =
        by_one_lane([&] { return peek(block_.warps_closed); }) == kComputeWarps;
    if (block_number_ == 0) talk_to_host();
    const Orders orders = read_orders(args_.globals->orders);
    const bool closes = orders.slice_to_end == args_.slice || by_one_lane(now) >= deadline_;
    Warp::once([&] {
      exchange(block_.first_live_submission, orders.first_live_submission);
      if (closes) exchange(block_.is_closing, 1);
    });
    Dispatcher<G, kSearcher> dispatcher(args_, block_, block_number_);
    dispatcher.post_reports();
    dispatcher.fill_mailboxes(orders);
    add_to_totals();
    if (!all_have_closed) return true;
    Warp::once([&] {
      exchange(block_.is_closing, 0);
      exchange(block_.warps_closed, 0);
    });
    return false;
  }

  // Replies that go out together keep a lockstep group in step. A block with few jobs does not
  // wait, as that would only delay them.
  FH_HD void let_lookups_gather() {
    const uint32_t busy = Warp::ballot([&](int lane) {
      return lane < kComputeWarps && peek(block_.mailboxes[lane].is_busy) != 0;
    });
    if (count_bits(busy) >= kCrowd) Warp::pause(kGatherNanoseconds);
  }

 private:
  static constexpr bool kIsShared = kSearcher == Searcher::kSharedPvs;
  static constexpr int kComputeWarps = compute_warps(kSearcher);
  static constexpr uint32_t kRoundsPerChores = 128;
  static constexpr int kCrowd = 16;
  static constexpr unsigned kGatherNanoseconds = 4500;

  // A warp's store is older than its lookup, so the lookup is collected first and answered last.
  FH_HD void serve_tables() {
    served_ += count_bits(Warp::ballot([&](int lane) {
      if (lane >= kComputeWarps) return false;
      Mailbox& mailbox = block_.mailboxes[lane];
      const uint64_t lookup = exchange(mailbox.lookup, 0);
      const TableEntry entry(exchange(mailbox.store_entry, 0));
      const DeviceTable table = kIsShared ? shared_table(args_) : block_.tables[lane];
      const bool is_key = Message::is_key(lookup);
      if (is_key) prefetch(&bucket_in(args_, table, lookup));
      if (entry.word() != 0)
        store_in_table<kIsShared>(args_, table, exchange(mailbox.store_key, 0), entry);
      if (lookup == 0) return false;
      uint64_t found = 0;
      if (rarely(!is_key)) {
        block_.tables[lane] = Message::table(lookup);
        fence_device();
      } else {
        found = probe_table(args_, table, lookup).word();
      }
      exchange(mailbox.reply, found != 0 ? found : Message::kNotFound);
      return is_key;
    }));
  }

  FH_HD static Orders read_orders(const Orders& source) {
    const auto words = per_lane([&](int lane) {
      return lane == 0 ? load_fresh(reinterpret_cast<const WordPair&>(source)) : WordPair{};
    });
    const uint64_t submissions =
        Warp::from_lane(0, per_lane([&](int lane) { return words[lane].first; }));
    const uint32_t slice = Warp::from_lane(
        0, per_lane([&](int lane) { return static_cast<uint32_t>(words[lane].second); }));
    return {static_cast<uint32_t>(submissions), static_cast<uint32_t>(submissions >> 32), slice, 0};
  }

  // One warp does this for the device, as every read of host memory stalls for microseconds.
  FH_HD void talk_to_host() {
    Globals& globals = *args_.globals;
    Warp::once([&] {
      const WordPair orders = load_fresh(reinterpret_cast<const WordPair&>(args_.channels->orders));
      // Other warps learn of new submissions from the mirror, and must then see their contents.
      if (orders.first != load_fresh(words_of(globals.orders)[0])) fence_system();
      store_through(reinterpret_cast<WordPair&>(globals.orders), orders);
      store_through(args_.channels->nodes, load_fresh(globals.totals.nodes));
    });
    if constexpr (kIsShared) {
      Warp::once([&] {
        const TeamProgress host(load_fresh(args_.channels->host_progress));
        fetch_max(globals.team_progress[host.team() % Globals::kTeams], host.word());
      });
      import_entries();
    }
  }

  FH_HD void import_entries() {
    const uint32_t first = args_.globals->entries_imported;
    PerLane<KeyedEntry> entries;
    const auto laps = per_lane(
        [&](int lane) { return args_.channels->to_device.read(first + lane, entries[lane]); });
    const int missed_laps = Warp::from_lane(0, laps);
    if (missed_laps < 0) return;
    const uint32_t later = Warp::ballot([&](int lane) { return laps[lane] != missed_laps; });
    const int count = later == 0 ? kLanes : lowest_bit(later);
    Warp::each([&](int lane) {
      if (lane < count)
        store_in_table<true>(args_, shared_table(args_), entries[lane].key,
                             entries[lane].entry.imported());
    });
    Warp::once(
        [&] { args_.globals->entries_imported = first + missed_laps * EntryRing::kSize + count; });
  }

  FH_HD void add_to_totals() {
    const uint32_t nodes = Warp::reduce_add([&](int lane) {
      return lane < kComputeWarps ? exchange(block_.mailboxes[lane].nodes, 0) : 0;
    });
    if (nodes == 0) return;
    const uint32_t own = Warp::reduce_add([&](int lane) {
      return lane < kComputeWarps ? exchange(block_.mailboxes[lane].lookups, 0) : 0;
    });
    Warp::once([&] {
      Totals& totals = args_.globals->totals;
      fetch_add(totals.nodes, nodes);
      fetch_add(totals.served_lookups, served_);
      fetch_add(totals.own_lookups, own);
    });
    served_ = 0;
  }

  const KernelArgs& args_;
  Block& block_;
  int block_number_;
  uint64_t deadline_;
  uint32_t rounds_ = 0;
  uint32_t served_ = 0;
};

}  // namespace foxhound::gpu
