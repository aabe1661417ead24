// The device's hash tables, as one lane reads and writes them.
#pragma once

#include "engine/search/node/settled.hpp"
#include "gpu/search/layout.hpp"

namespace foxhound::gpu {

FH_HD DeviceTable shared_table(const KernelArgs& args) {
  return {0, args.shared_buckets, args.generation};
}

// Which of the private tables and histories a job uses: its series', or else its warp's.
FH_HD uint32_t private_memory(const KernelArgs& args, const Job& job, uint32_t warp) {
  return job.series.exists() ? job.series.place * args.profile_count + job.profile : warp;
}

template <bool kAreSmall>
FH_HD PrivateSizes private_sizes(const KernelArgs& args, const Job& job) {
  const PrivateSizes wanted = PrivateSizes::of(job);
  if (!kAreSmall) return wanted;
  return {lesser(wanted.buckets, args.private_sizes.buckets),
          lesser(wanted.continuation, args.private_sizes.continuation)};
}

template <bool kIsSmall>
FH_HD DeviceTable private_table(const KernelArgs& args, const Job& job, uint32_t warp) {
  return {private_memory(args, job, warp) * args.private_sizes.buckets,
          private_sizes<kIsSmall>(args, job).buckets, job.series.turn % TableEntry::kGenerations};
}

FH_HD TableBucket& bucket_in(const KernelArgs& args, DeviceTable table, uint64_t key) {
  return args.buckets[table.first_bucket + scale_hash(key, table.bucket_count)];
}

FH_HD TableBucket read_bucket(const TableBucket& bucket) {
  const auto* pairs = reinterpret_cast<const WordPair*>(bucket.words);
  const WordPair low = load_fresh(pairs[0]);
  const WordPair high = load_fresh(pairs[1]);
  return {{low.first, low.second, high.first, high.second}};
}

FH_HD TableEntry probe_table(const KernelArgs& args, DeviceTable table, uint64_t key) {
  return find_entry(read_bucket(bucket_in(args, table, key)), key);
}

// A race can lose an entry, which costs only its search. A deep shared one also goes to the host.
template <bool kIsShared>
FH_HD void store_in_table(const KernelArgs& args, DeviceTable table, uint64_t key,
                          TableEntry entry) {
  TableBucket& bucket = bucket_in(args, table, key);
  const TableBucket held = read_bucket(bucket);
  const Placement place = place_entry(held, entry.with_generation(table.generation), kIsShared);
  if (place.slot < 0) return;
  store_through(bucket.words[place.slot], place.entry.word());
  if (!rarely(kIsShared && entry.depth() >= args.team_rules.export_depth && !entry.is_imported()))
    return;
  // Many members finish the same node; the host needs to hear of it once.
  const TableEntry old = find_entry(held, key);
  if (old.depth() == entry.depth() && old.bound() == entry.bound() &&
      old.generation() == table.generation)
    return;
  args.channels->to_host.write(fetch_add(args.globals->entries_exported, 1), {key, place.entry});
}

}  // namespace foxhound::gpu
