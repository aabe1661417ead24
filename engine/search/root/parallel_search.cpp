#include "engine/search/root/parallel_search.hpp"

#include "engine/search/root/root_search.hpp"
#include "engine/search/root/team_history.hpp"

namespace foxhound {

struct ParallelSearch::Parts {
  const GameModule& game;
  Profile profile;
  Table table{kDefaultTableMib << 20};
  size_t table_mib = kDefaultTableMib;
  int thread_count = 1;
  std::vector<std::unique_ptr<SearchThread>> threads{};  // None in a Monte Carlo search.
  std::vector<TeamHistory> histories{};
  CardShare card_share{};

  void resize(size_t count) {
    constexpr uint32_t kGroup = TeamHistory::kThreads;
    histories.resize((count + kGroup - 1) / kGroup);
    for (size_t i = threads.size(); i < count; ++i) {
      threads.push_back(
          std::make_unique<SearchThread>(game, profile, histories[i / kGroup].of(i % kGroup)));
    }
    threads.resize(count);
  }
};

ParallelSearch::ParallelSearch(const GameModule& game, const Profile& profile)
    : parts_(new Parts{game, profile}) {
  if (!game.search_style().is_monte_carlo) parts_->resize(1);
}

ParallelSearch::~ParallelSearch() = default;

bool ParallelSearch::set_threads(int count) {
  if (count < 1 || count > kMaxThreads) return false;
  if (parts_->game.search_style().is_monte_carlo) {
    parts_->thread_count = count;
    return true;
  }
  const size_t before = parts_->threads.size();
  try {
    parts_->resize(count);
  } catch (const std::bad_alloc&) {
    parts_->resize(before);
    return false;
  }
  return true;
}

bool ParallelSearch::set_table_size(size_t mib) {
  if (mib < 1 || mib > kMaxTableMib) return false;
  try {
    parts_->table = Table(mib << 20);
    parts_->table_mib = mib;
  } catch (const std::bad_alloc&) {
    return false;
  }
  return true;
}

void ParallelSearch::clear() {
  parts_->table.clear();
  for (TeamHistory& history : parts_->histories) history.clear();
}

SearchReport ParallelSearch::run(const GameRecord& game, const SearchLimits& limits,
                                 const SearchSignals& signals, Offload* offload,
                                 const Reporter& on_progress) {
  if (!game.rules().has_moves(game.state())) {
    SearchReport finished;
    finished.lines.emplace_back().score =
        score_of(game.rules().outcome_without_moves(game.state()), 0);
    return finished;
  }
  if (const MonteCarloSearch* search = parts_->game.monte_carlo()) {
    constexpr size_t kLeastTreeMib = 256;
    const MonteCarloSearch::Resources resources{parts_->thread_count,
                                                greater(parts_->table_mib, kLeastTreeMib) << 20,
                                                Tuned(&parts_->profile.tunables)};
    return search->run(game, limits, signals, resources, on_progress);
  }
  parts_->table.next_generation();
  return RootSearch(game, limits, signals, Tuned(&parts_->profile.tunables), parts_->table,
                    parts_->threads, offload, parts_->card_share)
      .run(on_progress);
}

}  // namespace foxhound
