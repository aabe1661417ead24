#include "engine/search/root/search_thread.hpp"

#include <algorithm>
#include <thread>

#include "engine/core/lanes.hpp"
#include "engine/search/jobs/multi_pv.hpp"
#include "engine/search/node/settled.hpp"
#include "engine/search/offload/offload_link.hpp"

namespace foxhound {

SearchThread::SearchThread(const GameModule& game, const Profile& profile, History history)
    : tunables_(profile.tunables),
      worker_(game.make_worker(profile)),
      stack_(std::make_unique<CpuStack>()),
      history_(history) {}

void SearchThread::begin(const GameRecord& game, std::vector<Move> root_moves, bool is_restricted,
                         Table& table, Offload* offload, Depth export_depth) {
  worker_->load(game.state());
  stack_->reset<OneLane>(kMaxPly);
  stack_->drawing_keys = game.drawing_keys();
  links_ = {};
  device_ = nullptr;
  links_.table = &table;
  links_.history = history_;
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

void SearchThread::enlist(ThreadTeam& team, uint32_t member) {
  team_ = &team;
  links_.claims = team.claims();
  links_.member = member;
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
  device_ = &link;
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
    const auto moves = has_all ? std::span<const Move>() : std::span(rivals);
    team_->aim(moves, depth, line_count > 1, line, *stack_);
    if (device_ != nullptr) device_->aim(moves, depth, line);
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
  for (wanted_depth_ = depth;;) {
    if (const SearchLine* completed = completed_by_device()) team_->adopt(*completed, *stack_);
    if (auto completed = team_->completed(depth)) {
      line = std::move(*completed);
      return true;
    }
    const auto round = team_->join(*stack_, round_moves_);
    if (round && !run_round(*round, poll)) {
      line = team_->unfinished(*round, *stack_);
      return false;
    }
  }
}

void SearchThread::help(const Poll& poll) {
  while (poll() != 0) {
    if (const auto round = team_->join(*stack_, round_moves_)) {
      run_round(*round, poll);
    } else {
      std::this_thread::yield();
    }
  }
}

// A device knows no tablebase, and would walk into an endgame that the CPU has seen through.
const SearchLine* SearchThread::completed_by_device() const {
  return device_ != nullptr && links_.tablebase_hits == 0 ? device_->team_line(wanted_depth_)
                                                          : nullptr;
}

void SearchThread::release_claims_from(int ply) {
  release_claims<OneLane>(*stack_, ply, [this](Claim claim) { links_.claims->release(claim); });
}

void SearchThread::drop_settled_work() {
  const Cursor settled = shallowest_settled<OneLane>(
      *stack_, links_.selectivity, [this](uint64_t key) { return links_.table->probe(key); });
  if (settled.ply == 0) return;
  release_claims_from(settled.ply);
  stack_->cursor = settled;
}

// False if it was stopped.
bool SearchThread::run_round(ThreadTeam::Round round, const Poll& poll) {
  // The root is a node too, and counts against the limit.
  int budget = poll();
  if (budget == 0) return false;
  links_.root_moves = round_moves_;
  const uint64_t nodes_before = links_.nodes++;
  nodes_.store(links_.nodes, std::memory_order_relaxed);
  while ((budget = poll()) != 0 && team_->is_on(round) && completed_by_device() == nullptr) {
    if (links_.claims != nullptr || links_.offload != nullptr) drop_settled_work();
    const bool is_done = worker_->run_pvs(*stack_, links_, budget);
    // Sampled, which keeps it out of the search's inner loop.
    selective_depth_ = std::max({selective_depth_, stack_->cursor.ply, stack_->at(0).line_length});
    nodes_.store(links_.nodes, std::memory_order_relaxed);
    entries_sent_.store(links_.entries_sent, std::memory_order_relaxed);
    imports_used_.store(links_.imports_used, std::memory_order_relaxed);
    tablebase_hits_.store(links_.tablebase_hits, std::memory_order_relaxed);
    if (is_done) {
      team_->finish(round, *stack_);
      break;
    }
  }
  release_claims_from(0);
  if (stack_->cursor.ply > 0)
    links_.root_efforts.push_back({stack_->at(0).frame.move, links_.nodes});
  credit_root_moves(nodes_before);
  return budget != 0;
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
  // Helpers can complete a depth before this thread has had a turn.
  const uint64_t nodes = greater(links_.nodes, uint64_t{1});
  return static_cast<double>(root_move_nodes_[position]) / static_cast<double>(nodes);
}

}  // namespace foxhound
