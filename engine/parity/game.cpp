#include "engine/parity/game.hpp"

#include <algorithm>
#include <numeric>

namespace foxhound::parity {

Edges Edges::reversed() const {
  Edges back{std::vector<uint32_t>(starts.size()), std::vector<Vertex>(ends.size())};
  for (const Vertex to : ends) ++back.starts[to];
  std::partial_sum(back.starts.begin(), back.starts.end(), back.starts.begin());
  for (Vertex from = 0; from + 1 < starts.size(); ++from) {
    for (const Vertex to : of(from)) back.ends[--back.starts[to]] = from;
  }
  return back;
}

std::vector<uint32_t> renumbered(std::span<const uint64_t> priorities, bool merges) {
  // Most games have few priorities, so this leaves few to sort.
  constexpr size_t kRemembered = 256;
  std::vector<uint64_t> recent(kRemembered);
  std::iota(recent.begin(), recent.end(), 1);
  std::vector<uint64_t> distinct;
  for (const uint64_t priority : priorities) {
    if (recent[priority % kRemembered] != priority) distinct.push_back(priority);
    recent[priority % kRemembered] = priority;
  }
  std::ranges::sort(distinct);
  distinct.erase(std::unique(distinct.begin(), distinct.end()), distinct.end());
  std::vector<uint32_t> numbers;
  for (const uint64_t priority : distinct) {
    const uint32_t least = numbers.empty() ? 0 : numbers.back() + (merges ? 0 : 1);
    numbers.push_back(least + ((least ^ priority) & 1));
  }
  std::vector<uint32_t> result(priorities.size());
  for (size_t i = 0; i < result.size(); ++i)
    result[i] = numbers[std::ranges::lower_bound(distinct, priorities[i]) - distinct.begin()];
  return result;
}

}  // namespace foxhound::parity
