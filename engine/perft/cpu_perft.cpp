#include "engine/perft/cpu_perft.hpp"

#include <numeric>

#include <system_error>
#include <thread>

namespace foxhound {

void Subtrees::deepen(const Rules& rules) {
  std::vector<PackedState> children;
  for (const PackedState& parent : roots) {
    for (const Move move : rules.legal_moves(parent)) {
      rules.play(children.emplace_back(parent), move);
    }
  }
  roots = std::move(children);
  --depth;
}

void Subtrees::split(const Rules& rules, size_t wanted) {
  constexpr int kShallowest = 3;
  while (depth > kShallowest && roots.size() < wanted) deepen(rules);
}

size_t subtrees_for(int threads) { return 256 + size_t{32} * threads; }

void share_work(size_t count, int threads, const PerftWatch& watch,
                const std::function<void(size_t)>& work) {
  std::atomic<size_t> next{0};
  std::atomic<size_t> done{0};
  const auto take_turn = [&] {
    const size_t taken = next++;
    if (taken >= count || watch.is_stopped()) return false;
    work(taken);
    ++done;
    return true;
  };
  std::vector<std::jthread> helpers;
  try {
    while (helpers.size() + 1 < lesser<size_t>(threads, count)) {
      helpers.emplace_back([&] {
        while (take_turn()) continue;
      });
    }
  } catch (const std::system_error&) {  // NOLINT(bugprone-empty-catch)
    // Fewer threads reach the same count.
  }
  while (take_turn()) watch.report(static_cast<double>(done) / static_cast<double>(count));
}

CpuPerft::CpuPerft(const Rules& rules, CountLeaves count_leaves, int threads, size_t table_mib)
    : rules_(rules),
      count_leaves_(count_leaves),
      threads_(threads),
      table_(table_mib > 0 ? std::make_unique<PerftTable>(table_mib) : nullptr) {}

LeafCount CpuPerft::count(std::span<const PackedState> roots, int depth, const PerftWatch& watch) {
  Subtrees subtrees{{roots.begin(), roots.end()}, depth};
  subtrees.split(rules_, subtrees_for(threads_));
  std::vector<LeafCount> counts(subtrees.roots.size());
  share_work(counts.size(), threads_, watch, [&](size_t i) {
    counts[i] = count_leaves_(subtrees.roots[i], subtrees.depth, table_.get(), watch);
  });
  return std::accumulate(counts.begin(), counts.end(), LeafCount{0}, add_leaves);
}

}  // namespace foxhound
