#include "engine/search/root/search_thread.hpp"

#include <algorithm>

#include "engine/core/lanes.hpp"
#include "engine/search/jobs/deepening.hpp"
#include "engine/search/jobs/multi_pv.hpp"
#include "engine/search/node/settled.hpp"
#include "engine/search/offload/offload_link.hpp"

namespace foxhound {

SearchThread::SearchThread(const GameModule& game, const Profile& profile)
    : tunables_(profile.tunables),
      worker_(game.make_worker(profile)),
      stack_(std::make_unique<CpuStack>()),
      counters_(History::counters_for(History::kFullContinuation)) {}

void SearchThread::clear() { std::ranges::fill(counters_, 0); }

void SearchThread::begin(const GameRecord& game, std::vector<Move> root_moves, bool is_restricted,
                         Table& table, Offload* offload, Depth export_depth) {
  worker_->load(game.state());
  stack_->reset<OneLane>(kMaxPly);
  stack_->drawing_keys = game.drawing_keys();
  links_ = {};
  team_ = nullptr;
  links_.table = &table;
  links_.history = History(counters_.data(), History::kFullContinuation);
  links_.tuned = Tuned(&tunables_);
  links_.offload = offload;
  if (offload != nullptr) links_.export_depth = export_depth;
  root_moves_ = std::move(root_moves);
  root_move_nodes_.assign(root_moves_.size(), 0);
  is_restricted_ = is_restricted;
  lines_.clear();
  selective_depth_ = 0;
  nodes_ = 0;
  entries_sent_ = 0;
  imports_used_ = 0;
  tablebase_hits_ = 0;
}

void SearchThread::set_tablebase(const RootRanking& ranking, const Tablebase* probed,
                                 const SearchLimits& limits) {
  ranking_ = &ranking;
  links_.tablebase = probed;
  links_.tablebase_use = {probed != nullptr ? lesser(probed->most_men(), limits.tablebase_men) : 0,
                          limits.tablebase_fifty_moves};
  links_.tablebase_depth = Depth(limits.tablebase_depth);
}

void SearchThread::lead(OffloadLink& link) {
  team_ = &link;
  links_.listener = link.frontier();
}

bool SearchThread::search_depth(Depth depth, size_t line_count, const Poll& poll) {
  MultiPv found(root_moves_, line_count);
  for (std::vector<Move> rivals; !(rivals = found.rivals(*ranking_)).empty();) {
    const auto earlier = std::ranges::find_if(lines_, [&](const SearchLine& line) {
      return std::ranges::count(rivals, line.moves[0]) != 0;
    });
    SearchLine line = earlier != lines_.end() ? *earlier : SearchLine{};
    const bool has_all = !is_restricted_ && rivals.size() == root_moves_.size();
    links_.root_moves = has_all ? std::span<const Move>() : std::span(rivals);
    if (!search_line(depth, line, poll)) {
      // Several lines replace earlier ones only as a complete set of one depth.
      if (!line.moves.empty() && found.lines().empty()) found.add(line, *ranking_);
      if (!found.lines().empty() && (line_count == 1 || lines_.empty())) lines_ = found.lines();
      return false;
    }
    found.add(std::move(line), *ranking_);
  }
  lines_ = found.lines();
  return true;
}

bool SearchThread::search_line(Depth depth, SearchLine& line, const Poll& poll) {
  if (team_ != nullptr) team_->aim(links_.root_moves, depth, line);
  Deepening<OneLane, CpuStack, SearchLine> deepening;
  deepening.start(depth, Window{}, line, *stack_, links_.tuned);
  do {
    const bool is_done = run_root(depth, poll);
    if (const SearchLine* finished = finished_by_team(depth)) {
      line = *finished;
      return true;
    }
    if (!is_done) {
      const Score score = stack_->line_score;
      if (stack_->at(0).line_length > 0)
        decltype(deepening)::take(score, bound_of(score, deepening.window()), line, *stack_);
      return false;
    }
  } while (
      !deepening.completes(worker_->game_prunes() && links_.selectivity.pruning, line, *stack_));
  return true;
}

// A team knows no tablebase, and would walk into an endgame that the CPU has seen through.
const SearchLine* SearchThread::finished_by_team(Depth depth) const {
  return team_ != nullptr && links_.tablebase_hits == 0 ? team_->team_line(depth) : nullptr;
}

void SearchThread::drop_settled_work() {
  const Cursor settled = shallowest_settled<OneLane>(
      *stack_, links_.selectivity, [this](uint64_t key) { return links_.table->probe(key); });
  if (settled.ply > 0) stack_->cursor = settled;
}

bool SearchThread::run_root(Depth depth, const Poll& poll) {
  // The root is a node too, and counts against the limit.
  if (poll() == 0) return false;
  const uint64_t nodes_before = links_.nodes++;
  nodes_.store(links_.nodes, std::memory_order_relaxed);
  bool is_done = false;
  while (!is_done) {
    const int budget = poll();
    if (budget == 0 || finished_by_team(depth) != nullptr) break;
    if (links_.offload != nullptr) drop_settled_work();
    is_done = worker_->run_pvs(*stack_, links_, budget);
    // Sampled, which keeps it out of the search's inner loop.
    selective_depth_ = std::max({selective_depth_, stack_->cursor.ply, stack_->at(0).line_length});
    nodes_.store(links_.nodes, std::memory_order_relaxed);
    entries_sent_.store(links_.entries_sent, std::memory_order_relaxed);
    imports_used_.store(links_.imports_used, std::memory_order_relaxed);
    tablebase_hits_.store(links_.tablebase_hits, std::memory_order_relaxed);
  }
  if (stack_->cursor.ply > 0)
    links_.root_efforts.push_back({stack_->at(0).frame.move, links_.nodes});
  credit_root_moves(nodes_before);
  return is_done;
}

void SearchThread::credit_root_moves(uint64_t nodes_before) {
  for (const WorkerLinks::Effort& effort : links_.root_efforts) {
    root_move_nodes_[std::ranges::find(root_moves_, effort.move) - root_moves_.begin()] +=
        effort.nodes - nodes_before;
    nodes_before = effort.nodes;
  }
  links_.root_efforts.clear();
}

double SearchThread::share_of_nodes(Move root_move) const {
  const auto position = std::ranges::find(root_moves_, root_move) - root_moves_.begin();
  return static_cast<double>(root_move_nodes_[position]) / static_cast<double>(links_.nodes);
}

}  // namespace foxhound
