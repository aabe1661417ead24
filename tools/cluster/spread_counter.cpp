// Perft's subtrees, spread over the ranks.
#include "engine/perft/subtrees.hpp"
#include "tools/cluster/leader.hpp"

namespace foxhound::cluster {
namespace {

class SpreadCounter final : public PerftCounter {
 public:
  SpreadCounter(Leader& leader, const Rules& rules) : leader_(leader), rules_(rules) {}

  const Rules& rules() const override { return rules_; }

  LeafCount count(std::span<const PackedState> roots, int depth, const PerftWatch& watch) override {
    constexpr size_t kSubtreesARank = 64;
    Subtrees all{{roots.begin(), roots.end()}, depth};
    all.split(rules_, kSubtreesARank * leader_.ranks());
    std::span<const PackedState> unsent = all.roots;
    // Large shares merge more positions on a GPU, and small ones let the ranks finish together.
    const auto hand_out = [&](int rank) {
      const size_t size = (unsent.size() + 2 * leader_.ranks() - 1) / (2 * leader_.ranks());
      if (size > 0)
        leader_.send(Letter{rank, Subject::kCount}.put(all.depth).put_all(unsent.first(size)));
      unsent = unsent.subspan(size);
    };
    for (int rank = 0; rank < leader_.ranks(); ++rank) hand_out(rank);
    LeafCount leaves = 0;
    for (size_t done = 0; done < all.roots.size();) {
      if (std::optional<Letter> letter = leader_.try_receive()) {
        done += letter->take<uint64_t>();
        leaves = add_leaves(leaves, letter->take<LeafCount>());
        hand_out(letter->rank);
      } else {
        doze();
      }
      watch.report(static_cast<double>(done) / static_cast<double>(all.roots.size()));
    }
    return leaves;
  }

 private:
  Leader& leader_;
  const Rules& rules_;
};

}  // namespace

std::unique_ptr<PerftCounter> spread_counter(Leader& leader, const Rules& rules) {
  return std::make_unique<SpreadCounter>(leader, rules);
}

}  // namespace foxhound::cluster
