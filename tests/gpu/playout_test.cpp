#include "gpu/playout/warp_playouts.hpp"
#include "tests/gpu/host_launcher.hpp"

namespace foxhound::gpu {
namespace {

class WarpPlayoutTest : public OnBothDevices {};

std::vector<go::PlayoutStart> random_starts(int count) {
  Random random(1);
  std::vector<go::PlayoutStart> starts;
  for (int i = 0; i < count; ++i) {
    go::Position position(i == 0 ? 19 : 2 + random.below(i % 4 == 0 ? 18 : 8));
    for (int plies = random.below(position.size() * position.size()); plies > 0; --plies) {
      const go::Stones legal = position.goban().legal_points();
      if (legal.any()) position.play(go::move_to(legal.nth(random.below(legal.count()))));
    }
    starts.push_back(go::PlayoutStart::of(position, random.next()));
  }
  return starts;
}

TEST_P(WarpPlayoutTest, AWarpPlaysTheCpusGame) {
  const Notify fail = [](const std::string& message) { ADD_FAILURE() << message; };
  const std::unique_ptr<GpuPlayouts> warps =
      is_on_gpu() ? open_gpu_playouts(0, fail)
                  : std::make_unique<WarpPlayouts<HostLauncher>>(0, fail);
  const std::vector<go::PlayoutStart> starts = random_starts(is_on_gpu() ? 500 : 20);
  for (const go::Policy policy : {go::Policy::kLight, go::Policy::kHeavy}) {
    std::vector<go::PlayoutEnd> found(starts.size());
    std::vector<go::PlayoutEnd> expected(starts.size());
    warps->run(policy, starts, found);
    go::open_cpu_playouts()->run(policy, starts, expected);
    for (size_t i = 0; i < starts.size(); ++i) {
      EXPECT_GT(expected[i].moves, 0);
      EXPECT_EQ(std::memcmp(&found[i], &expected[i], sizeof(go::PlayoutEnd)), 0) << i;
    }
  }
}

RUN_ON_BOTH_DEVICES(WarpPlayoutTest);

}  // namespace
}  // namespace foxhound::gpu
