#include "engine/search/offload/offload_link.hpp"

#include <algorithm>
#include <array>
#include <bit>

namespace foxhound {
namespace {

constexpr uint64_t kTeamJobId = 0;

}  // namespace

OffloadLink::OffloadLink(Offload& offload, CardShare& card_share, const GameRecord& root,
                         Table& table, Depth last_depth, size_t line_count)
    : offload_(offload),
      card_share_(card_share),
      root_(root),
      table_(table),
      last_depth_(last_depth),
      has_one_line_(line_count == 1),
      plan_(offload.begin(root.state())) {
  if (plan_.leaf_jobs > 0) frontier_.emplace(offload, root, table, plan_.leaf_jobs);
  card_share_.begin_search(Clock::now());
}

OffloadLink::~OffloadLink() { offload_.end(); }

Depth OffloadLink::export_depth(size_t threads) const {
  return plan_.export_depth + static_cast<int>(std::bit_width(threads) - 1) * 3 / 4;
}

void OffloadLink::aim(std::span<const Move> root_moves, Depth depth, const SearchLine& last) {
  // With several lines the team starts anew on each, which a shallow one does not repay.
  constexpr Depth kLeastForSeveralLines{8};
  if (plan_.team_size == 0 || (!has_one_line_ && depth < kLeastForSeveralLines)) return;
  if (!has_one_line_ || !has_team_) start_team(root_moves, has_one_line_ ? last_depth_ : depth);
  if (!last.moves.empty()) unsent_progress_ = {depth - 1, last.score, last.moves[0]};
}

void OffloadLink::start_team(std::span<const Move> root_moves, Depth last_depth) {
  if (has_team_) offload_.end();
  has_team_ = true;
  team_root_moves_.assign(root_moves.begin(), root_moves.end());
  team_line_ = {};
  unsent_progress_.reset();
  Job& job = unsent_team_job_.emplace();
  job.id = kTeamJobId;
  job.state = root_.state();
  job.drawing_keys = root_.drawing_keys();
  job.depth = last_depth;
  job.scope = TableScope::kShared;
  // An entry from an earlier move could hide a repetition that has become possible since.
  job.selectivity.table_settles_pv = job.drawing_keys.count == 0;
  job.team_size = static_cast<uint16_t>(plan_.team_size);
  // If that allows too many, the team's lines with those are ignored.
  job.root_moves = RootMoves::of(root_moves, root_.rules().legal_moves(root_.state()));
}

void OffloadLink::poll() {
  constexpr uint32_t kPollsPerPump = 4;
  if (unsent_team_job_ && offload_.try_submit(*unsent_team_job_)) unsent_team_job_.reset();
  if (unsent_progress_ && !unsent_team_job_) {
    offload_.send_progress(*unsent_progress_);
    unsent_progress_.reset();
  }
  if (polls_++ % kPollsPerPump == 0) {
    offload_.pump();
    // Otherwise the card may pause for want of work.
    if (has_team_ && has_one_line_ && !has_team_finished_)
      card_share_.note(offload_.nodes(), Clock::now());
  }
  import_entries();
  JobResult result;
  for (int i = 0; i < 64 && offload_.try_collect(result); ++i) take(result);
}

void OffloadLink::import_entries() {
  constexpr int kMostGroups = 16;
  std::array<KeyedEntry, 64> entries;
  for (int group = 0; group < kMostGroups; ++group) {
    const auto received = std::span(entries).first(offload_.receive_entries(entries));
    if (received.empty()) return;
    for (const KeyedEntry& entry : received) table_.prefetch(entry.key);
    for (const KeyedEntry& entry : received) table_.store(entry.key, entry.entry.imported());
    entries_received_ += received.size();
  }
}

void OffloadLink::take(const JobResult& result) {
  if (frontier_ && result.id == Frontier::kJobId) {
    frontier_->finish_job();
    return;
  }
  has_team_finished_ = result.is_final;
  if (result.line_length == 0 || result.bound != Bound::kExact ||
      result.depth <= team_line_.depth ||
      (!team_root_moves_.empty() && std::ranges::count(team_root_moves_, result.line[0]) == 0))
    return;
  // The CPU must then find the mate itself, as it is shown with its whole line.
  if (is_decisive(result.score) && result.line_length != plies_to_end(result.score)) return;
  team_line_ = {
      result.score, result.bound, result.depth, {result.moves().begin(), result.moves().end()}};
  deepest_team_line_ = greater(deepest_team_line_, result.depth);
}

OffloadCounts OffloadLink::counts() const {
  OffloadCounts counts;
  counts.nodes = offload_.nodes();
  counts.entries_received = entries_received_;
  counts.depth = deepest_team_line_;
  return counts;
}

}  // namespace foxhound
