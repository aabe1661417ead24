#include "engine/mcts/playout_device.hpp"

#include "engine/core/isa.hpp"

namespace foxhound::go {
namespace {

using RunPlayout = void (*)(const PlayoutStart&, PlayoutEnd&);

template <Isa kIsa, int kSpan, Policy kPolicy>
void run_playout(const PlayoutStart& start, PlayoutEnd& end) {
  CompiledFor<kIsa>::call([&] { Playout<Points<kSpan>, kPolicy>(start).run(end); });
}

// Playouts gain from popcnt, and nothing from wider vectors.
template <Policy kPolicy>
RunPlayout playout_for(Isa isa, int size) {
  if (isa == Isa::kPortable) return run_playout<Isa::kPortable, kLargestSize, kPolicy>;
  return size <= 9    ? run_playout<Isa::kAvx2, 9, kPolicy>
         : size <= 13 ? run_playout<Isa::kAvx2, 13, kPolicy>
                      : run_playout<Isa::kAvx2, kLargestSize, kPolicy>;
}

class CpuPlayouts final : public PlayoutDevice {
 public:
  void run(Policy policy, std::span<const PlayoutStart> starts,
           std::span<PlayoutEnd> ends) override {
    const auto choose =
        policy == Policy::kLight ? playout_for<Policy::kLight> : playout_for<Policy::kHeavy>;
    for (size_t i = 0; i < starts.size(); ++i) choose(isa_, starts[i].size)(starts[i], ends[i]);
  }

 private:
  Isa isa_ = selected_isa();
};

}  // namespace

std::unique_ptr<PlayoutDevice> open_cpu_playouts() { return std::make_unique<CpuPlayouts>(); }

Stones dead_stones(const Position& position) {
  constexpr int kPlayouts = 100;
  std::vector<int> losses(kPassPoint);
  for (int seed = 0; seed < kPlayouts; ++seed) {
    // Each side starts half of them, as the game is over.
    const Position start = position.resumed_by(Side(seed % 2));
    Playout<Stones, Policy::kHeavy> playout(PlayoutStart::of(start, seed));
    PlayoutEnd end{};
    playout.run(end);
    const Goban<Stones>& last = playout.goban();
    Stones lost = (start.goban().ours & last.area_of(last.theirs)) |
                  (start.goban().theirs & last.area_of(last.ours));
    while (lost.any()) ++losses[take_first_point(lost)];
  }
  Stones dead = Stones::none();
  for (const Side side : {kBlack, kWhite}) {
    for (Stones left = position.stones_of(side); left.any();) {
      const Stones chain = connected(Stones::at(left.first()), left);
      left = left - chain;
      int lost = 0;
      for (Stones stones = chain; stones.any();) lost += losses[take_first_point(stones)];
      if (2 * lost > kPlayouts * chain.count()) dead = dead | chain;
    }
  }
  return dead;
}

Position without_stones(const Position& position, const Stones& dead) {
  return Position(position.size(), position.stones_of(kBlack) - dead,
                  position.stones_of(kWhite) - dead, position.side())
      .with_komi(position.komi_halves_for(kWhite));
}

}  // namespace foxhound::go
