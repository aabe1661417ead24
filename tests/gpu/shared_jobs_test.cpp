// How jobs in shared scope keep out of each other's way.
#include <gtest/gtest.h>

#include <algorithm>
#include <array>

#include "eval/registry/catalog.hpp"
#include "gpu/search/resident_search.hpp"
#include "tests/gpu/host_backend.hpp"
#include "tests/gpu/jobs.hpp"

namespace foxhound::testing {
namespace {

using namespace gpu;

// Shows the test where the device's counters are.
class WatchedBackend final : public Backend {
 public:
  WatchedBackend(const GameModule& game, const Globals*& globals)
      : inner_(open_host_backend(game)), globals_(globals) {}

  Device& device() override { return inner_->device(); }
  int resident_blocks(const KernelArgs& args) const override {
    return inner_->resident_blocks(args);
  }
  size_t workspace_bytes() const override { return inner_->workspace_bytes(); }
  size_t scratch_bytes(const Weights* weights) const override {
    return inner_->scratch_bytes(weights);
  }
  bool is_usual(const Weights* weights) const override { return inner_->is_usual(weights); }
  bool fits(const PackedState& state) const override { return inner_->fits(state); }
  void launch(const KernelArgs& args) override {
    globals_ = args.globals;
    inner_->launch(args);
  }

 private:
  std::unique_ptr<Backend> inner_;
  const Globals*& globals_;
};

TEST(SharedJobs, OneThatRunsOutOfNodesLeavesNoMoveClaimed) {
  const GameModule& chess = find_game("chess");
  const Profile profile;
  const Globals* globals = nullptr;
  ResidentSearch search(std::make_unique<WatchedBackend>(chess, globals),
                        {{&profile, 1}, 1 << 20, std::nullopt}, {});
  Job job = job_for(GameRecord(chess.rules()), JobKind::kSelective, 30);
  job.scope = TableScope::kShared;
  for (job.node_limit = 300; job.node_limit < 1500; job.node_limit += 311) {
    ASSERT_TRUE(search.try_submit(job));
    JobResult result;
    while (!search.try_collect(result)) search.pump();
    search.totals();
    EXPECT_GE(result.depth, TeamRules{}.defer_depth);
    EXPECT_EQ(std::ranges::count(globals->claims, 0U), Globals::kClaims);
  }
}

TEST(SharedJobs, HalfOfATeamIsSpreadEvenlyOverTheNextThreeDepths) {
  const TeamRules rules;
  std::array<int, 4> members{};
  for (uint32_t member = 0; member < 240; ++member) ++members.at(rules.lead_of(member));
  EXPECT_EQ(members, (std::array{120, 40, 40, 40}));
  EXPECT_EQ(rules.lead_of(0), 0);
}

}  // namespace
}  // namespace foxhound::testing
