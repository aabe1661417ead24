#include "gpu/search/resident_search.hpp"

namespace foxhound::gpu {

ResidentSearch::ResidentSearch(std::unique_ptr<Backend> backend, const MemoryWishes& wishes,
                               const ResidentOptions& options)
    : backend_(std::move(backend)), memory_(*backend_, wishes), args_(memory_.args()) {
  for (const Profile& profile : wishes.profiles) tunables_.push_back(profile.tunables);
  args_.service_lookups = options.service_lookups;
  args_.team_rules = options.team_rules;
  args_.slice_nanoseconds = options.slice.count();
  // As if a lap of submissions before the first had been taken.
  for (uint32_t i = 0; i < args_.ring_size; ++i)
    args_.submissions[i].taken = i + 1 - args_.ring_size;
  // An empty slice, so that the first launch's costs are paid now.
  ++args_.slice;
  end_slice();
  backend_->launch(args_);
  wait_until_idle();
}

ResidentSearch::~ResidentSearch() {
  try {
    wait_until_idle();
  } catch (const GpuError&) {
    // A failed device runs nothing, so its memory can go.
  }
}

bool ResidentSearch::accepts(const Job& job) const {
  if (searcher_for(job) != args_.searcher || !backend_->fits(job.state)) return false;
  if (job.scope == TableScope::kShared) return true;
  if (job.series.exists() ? job.series.place >= args_.series_places : args_.series_places != 0)
    return false;
  return memory_.has_tables_for(job);
}

bool ResidentSearch::has_room_for(uint32_t submissions) const {
  for (uint32_t number = submissions_issued_; number != submissions_issued_ + submissions;
       ++number) {
    if (load_fresh(args_.submissions[number & (args_.ring_size - 1)].taken) !=
        number + 1 - args_.ring_size)
      return false;
  }
  return true;
}

bool ResidentSearch::try_submit(const Job& job) {
  if (jobs_in_flight_ >= capacity()) return false;
  const bool is_team =
      job.team_size > 1 && job.scope == TableScope::kShared && job.kind == JobKind::kSelective;
  const uint32_t members = is_team ? lesser<int>(job.team_size, warp_count()) : 1;
  is_clogged_ = !has_room_for(members);
  if (is_clogged_) return false;

  Submission submission{job, {}, is_team ? ++teams_started_ : 0};
  submission.job.tunables.set(*job.tunables.or_else(&tunables_.at(job.profile)));
  if (is_team) submission.job.node_limit = submission.job.soft_node_limit = kNoNodeLimit;
  for (uint32_t member = 0; member < members; ++member) {
    submission.origin.submission = submissions_issued_++;
    submission.job.lead = is_team ? args_.team_rules.lead_of(member) : 0;
    args_.submissions[submission.origin.submission & (args_.ring_size - 1)].submission = submission;
  }
  store_through(args_.channels->orders.submissions_issued, submissions_issued_);
  ++jobs_in_flight_;
  return true;
}

bool ResidentSearch::try_collect(JobResult& result) {
  for (;;) {
    const ReportSlot& slot = args_.reports[reports_read_ & (args_.ring_size - 1)];
    if (load_fresh(slot.posted) != reports_read_ + 1) return false;
    ++reports_read_;
    if (comes_before(slot.report.origin.submission, first_live_submission_)) continue;
    result = slot.report.result;
    if (result.is_final && --jobs_in_flight_ == 0) end_slice();
    return true;
  }
}

void ResidentSearch::cancel() {
  first_live_submission_ = submissions_issued_;
  store_through(args_.channels->orders.first_live_submission, first_live_submission_);
  jobs_in_flight_ = 0;
  is_clogged_ = false;
  end_slice();
}

void ResidentSearch::pump() {
  if ((jobs_in_flight_ == 0 && !is_clogged_) || !backend_->device().is_idle()) return;
  // Submission numbers wrap, so this mark must not fall half their range behind.
  constexpr uint32_t kLongestLag = 1U << 30;
  if (submissions_issued_ - first_live_submission_ > kLongestLag) {
    first_live_submission_ = submissions_issued_ - kLongestLag;
    store_through(args_.channels->orders.first_live_submission, first_live_submission_);
  }
  ++args_.slice;
  backend_->launch(args_);
}

void ResidentSearch::end_slice() {
  store_through(args_.channels->orders.slice_to_end, args_.slice);
}

void ResidentSearch::wait_until_idle() {
  end_slice();
  backend_->device().wait_until_idle();
}

void ResidentSearch::send_entry(KeyedEntry entry) {
  args_.channels->to_device.write(entries_sent_.fetch_add(1, std::memory_order_relaxed), entry);
}

void ResidentSearch::send_progress(Offload::Progress progress) {
  const TeamProgress team(teams_started_, progress.depth, progress.score, progress.move);
  store_through(args_.channels->host_progress, team.word());
}

size_t ResidentSearch::receive_entries(std::span<KeyedEntry> entries) {
  size_t count = 0;
  for (; count < entries.size(); ++count) {
    const int missed_laps = args_.channels->to_host.read(entries_received_, entries[count]);
    if (missed_laps < 0) break;
    entries_received_ += missed_laps * EntryRing::kSize + 1;
  }
  return count;
}

void ResidentSearch::next_generation() {
  args_.generation = (args_.generation + 1) % TableEntry::kGenerations;
}

Totals ResidentSearch::totals() {
  wait_until_idle();
  Totals totals{};
  backend_->device().copy(&totals, &args_.globals->totals, sizeof totals);
  return totals;
}

std::vector<SeriesMemory> ResidentSearch::copy_series(uint32_t place) {
  wait_until_idle();
  const size_t buckets = args_.private_sizes.buckets;
  const size_t counters = History::counters_for(args_.continuation);
  Device& device = backend_->device();
  std::vector<SeriesMemory> memories(args_.profile_count);
  size_t number = size_t{place} * args_.profile_count;
  for (SeriesMemory& memory : memories) {
    memory.buckets.resize(buckets);
    memory.counters.resize(counters);
    device.copy(memory.buckets.data(), args_.buckets + number * buckets,
                buckets * sizeof(TableBucket));
    device.copy(memory.counters.data(), args_.histories + number * counters,
                counters * sizeof(int16_t));
    ++number;
  }
  return memories;
}

void ResidentSearch::forget() {
  wait_until_idle();
  memory_.forget();
  for (KeyedEntry stale; receive_entries({&stale, 1}) != 0;) continue;
}

}  // namespace foxhound::gpu
