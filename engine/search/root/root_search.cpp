#include "engine/search/root/root_search.hpp"

#include <algorithm>
#include <system_error>
#include <thread>

namespace foxhound {
namespace {

// A fraction of a millisecond.
constexpr int kNodesPerPoll = 512;
// A team's news goes stale sooner.
constexpr int kNodesPerTeamPoll = 128;

}  // namespace

RootSearch::RootSearch(const GameRecord& game, const SearchLimits& limits,
                       const SearchSignals& signals, Tuned tuned, Table& table,
                       std::span<const std::unique_ptr<SearchThread>> threads, Offload* offload,
                       CardShare& card_share)
    : game_(game),
      limits_(limits),
      signals_(signals),
      table_(table),
      threads_(threads),
      root_moves_(game.rules().legal_moves(game.state())),
      line_count_(std::max(limits.lines, 1)),
      last_depth_(
          Depth(std::clamp<int64_t>(limits.depth.value_or(kMaxPly), 1, plies(Depth::kMax)))),
      time_(limits, tuned, game.rules().move_number(game.state())),
      team_(threads.size(), last_depth_, threads[0]->game_prunes() && limits.pruning, tuned),
      clock_start_(limits.start) {
  const auto is_excluded = [&](Move move) {
    return std::ranges::count(limits.root_moves, move) == 0;
  };
  const bool is_restricted =
      !std::ranges::all_of(root_moves_, is_excluded) && std::erase_if(root_moves_, is_excluded) > 0;
  // A warp is slower than a thread, so a team needs time to get ahead.
  const bool is_brief =
      time_.expected() &&
      !card_share.repays(*time_.expected(), Milliseconds(tuned.offload_least_milliseconds()));
  const Tablebase* probed = consult_tablebase();
  // A GPU knows no tablebase, so it has nothing to add at a solved root.
  if (offload != nullptr && !is_brief && ranking_.empty()) {
    link_.emplace(*offload, card_share, game, table, last_depth_, line_count_);
    if (!link_->is_active()) link_.reset();
  }
  for (uint32_t member = 0; const auto& thread : threads) {
    thread->begin(game, root_moves_, is_restricted, table, link_ ? offload : nullptr,
                  link_ ? link_->export_depth(threads.size()) : Depth::kMax);
    thread->enlist(team_, member++);
    thread->set_pruning(limits.pruning);
    thread->set_tablebase(ranking_, probed, limits);
  }
  if (link_) main_thread().lead(*link_);
}

// Ranks the root's moves. Returns the tablebase if the search should probe it too.
const Tablebase* RootSearch::consult_tablebase() {
  const Tablebase* tablebase = limits_.tablebase;
  if (tablebase == nullptr) return nullptr;
  ranking_ = tablebase->rank_moves(game_, {limits_.tablebase_men, limits_.tablebase_fifty_moves});
  // Where the ranking makes sure of the result, probes would only hide the mate.
  return ranking_.ensures_progress ? nullptr : tablebase;
}

SearchReport RootSearch::run(const std::function<void(const SearchReport&)>& on_progress) {
  {
    std::vector<std::jthread> helpers;
    // Also when a reporter throws, so that joining the helpers cannot hang.
    const std::shared_ptr<void> end_helpers(nullptr, [this](void*) { is_over_ = true; });
    try {
      for (const auto& thread : threads_.subspan(1)) {
        if (must_stop()) break;
        helpers.emplace_back([this, &thread] { help(*thread); });
      }
    } catch (const std::system_error&) {
      // The system has no more threads to give; those that started are enough to play.
    }
    deepen(on_progress);
  }
  return report();
}

void RootSearch::deepen(const std::function<void(const SearchReport&)>& on_progress) {
  SearchLine previous;
  for (Depth depth{1}; main_thread().search_depth(depth, line_count_, [this] { return poll(); });
       depth = depth + 1) {
    depth = main_thread().lines()[0].depth;
    const SearchLine best = best_line();
    difficulty_.update(previous, best, main_thread().share_of_nodes(best.moves[0]));
    previous = best;
    if (depth >= last_depth_ || has_searched_enough(best)) return;
    if (on_progress) on_progress(report());
  }
}

// Helpers watch the clock too: with more threads than cores, the main one may wait long for a turn.
void RootSearch::help(SearchThread& thread) {
  thread.help([this] {
    return is_over_.load(std::memory_order_relaxed) || must_stop() ? 0 : nodes_per_poll();
  });
}

int RootSearch::nodes_per_poll() const {
  return link_ || threads_.size() > 1 ? kNodesPerTeamPoll : kNodesPerPoll;
}

bool RootSearch::is_pondering() {
  if (!signals_.pondering.load(std::memory_order_relaxed)) return false;
  clock_start_.store(Clock::now(), std::memory_order_relaxed);
  return true;
}

bool RootSearch::must_stop() {
  if (signals_.stop.load(std::memory_order_relaxed)) return true;
  return !is_pondering() && time_.hard_limit() &&
         Clock::now() - clock_start_.load(std::memory_order_relaxed) >= *time_.hard_limit();
}

int RootSearch::poll() {
  // There must be a move to play, whatever the limits.
  if (main_thread().lines().empty() && main_thread().nodes() < 2 * kNodesPerPoll)
    return kNodesPerPoll;
  if (must_stop()) return 0;
  if (link_) link_->poll();
  const int budget = nodes_per_poll();
  if (!limits_.nodes) return budget;
  const int64_t left = std::max<int64_t>(*limits_.nodes, 0) - static_cast<int64_t>(total_nodes());
  return static_cast<int>(std::clamp<int64_t>(left, 0, budget));
}

bool RootSearch::has_searched_enough(const SearchLine& best) {
  const bool is_decided = is_decisive(best.score);
  if (limits_.mate &&
      (*limits_.mate <= 0 || (is_decided && magnitude(moves_to_end(best.score)) <= *limits_.mate)))
    return true;
  const auto soft_limit = time_.soft_limit(difficulty_);
  if (!soft_limit || is_pondering()) return false;
  // More time would not change the move.
  constexpr int kPliesToConfirm = 8;
  if (ranking_.best_of(root_moves_).size() == 1 && plies(best.depth) >= kPliesToConfirm)
    return true;
  if (is_decided && plies(best.depth) >= 2 * plies_to_end(best.score) + kPliesToConfirm)
    return true;
  return Clock::now() - limits_.start >= *soft_limit;
}

uint64_t RootSearch::total_nodes() const {
  uint64_t nodes = 0;
  for (const auto& thread : threads_) nodes += thread->nodes();
  return nodes;
}

uint64_t RootSearch::tablebase_hits() const {
  uint64_t hits = ranking_.verdicts.size();
  for (const auto& thread : threads_) hits += thread->tablebase_hits();
  return hits;
}

SearchLine RootSearch::best_line() const {
  if (main_thread().lines().empty())
    return {Score::kDraw, Bound::kExact, Depth::kZero, {ranking_.best_of(root_moves_)[0]}};
  return main_thread().lines()[0];
}

// A line can end early where a table entry stood in for a search; the table then has the rest.
SearchLine RootSearch::presentable(SearchLine line) const {
  const Rules& rules = game_.rules();
  line.moves = game_.playable_part(line.moves);
  if (!ranking_.empty()) {
    line.score = ranking_.shown_score(line.moves[0], line.score);
    if (!is_decisive(line.score)) line.bound = Bound::kExact;
  }
  const int usual = link_ ? greater(plies(line.depth), 2) : 2;
  const size_t wanted = is_decisive(line.score) ? plies_to_end(line.score) : usual;
  if (line.moves.size() >= wanted) return line;
  PackedState state = game_.state();
  for (const Move move : line.moves) rules.play(state, move);
  while (line.moves.size() < wanted) {
    const Move move = table_.probe(rules.key(state)).move();
    if (!rules.is_legal(state, move)) break;
    line.moves.push_back(move);
    rules.play(state, move);
  }
  line.moves = game_.playable_part(line.moves);
  return line;
}

SearchReport RootSearch::report() const {
  SearchReport report;
  report.lines = {presentable(best_line())};
  for (size_t i = 1; i < main_thread().lines().size(); ++i)
    report.lines.push_back(presentable(main_thread().lines()[i]));
  report.selective_depth = main_thread().selective_depth();
  report.nodes = total_nodes();
  report.elapsed = std::chrono::duration_cast<Milliseconds>(Clock::now() - limits_.start);
  report.table_permille = table_.permille_full();
  if (limits_.tablebase != nullptr) report.tablebase_hits = tablebase_hits();
  if (link_) {
    report.offload = link_->counts();
    for (const auto& thread : threads_) {
      report.offload->entries_sent += thread->entries_sent();
      report.offload->entries_used += thread->imports_used();
    }
  }
  return report;
}

}  // namespace foxhound
