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

}  // namespace foxhound::go
