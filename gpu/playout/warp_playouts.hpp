// A warp plays each playout, with the CPU's own policy code.
#pragma once

#include "gpu/playout/gpu_playouts.hpp"
#include "gpu/playout/row_plane.hpp"
#include "gpu/runtime/device_array.hpp"

namespace foxhound::gpu {

template <go::Policy kPolicy>
struct PlayoutStep {
  const go::PlayoutStart* starts;
  go::PlayoutEnd* ends;

  FH_HD void operator()(uint32_t warp) const {
    go::Playout<RowPlane, kPolicy>(starts[warp]).run(ends[warp]);
  }
};

template <class Launcher>
class WarpPlayouts final : public GpuPlayouts {
 public:
  template <class Argument>
  WarpPlayouts(Argument launcher_argument, Notify notify)
      : launcher_(launcher_argument), notify_(std::move(notify)) {
    // A GPU that cannot run the kernel shows it here, where a caller can still choose the CPU.
    const go::PlayoutStart start = go::PlayoutStart::of(go::Position(2), 0);
    go::PlayoutEnd end{};
    launch<go::Policy::kHeavy>({&start, 1}, {&end, 1});
  }

  const std::string& device_name() const override { return name_; }

  void run(go::Policy policy, std::span<const go::PlayoutStart> starts,
           std::span<go::PlayoutEnd> ends) override {
    if (starts.empty()) return;
    if (stand_in_) return stand_in_->run(policy, starts, ends);
    try {
      if (policy == go::Policy::kLight) return launch<go::Policy::kLight>(starts, ends);
      launch<go::Policy::kHeavy>(starts, ends);
    } catch (const GpuError& error) {
      notify_(std::string("the GPU failed (") + error.what() + "); going on with the CPU");
      stand_in_ = go::open_cpu_playouts();
      stand_in_->run(policy, starts, ends);
    }
  }

 private:
  template <go::Policy kPolicy>
  void launch(std::span<const go::PlayoutStart> starts, std::span<go::PlayoutEnd> ends) {
    // Allocating waits for every other thread's kernel, so it should be rare.
    const size_t room = std::bit_ceil(greater<size_t>(starts.size(), 1024));
    starts_.resize(room);
    ends_.resize(room);
    starts_.assign(starts);
    launcher_.run_warps(static_cast<uint32_t>(starts.size()),
                        PlayoutStep<kPolicy>{starts_.data(), ends_.data()});
    ends_.read(ends);
  }

  Launcher launcher_;
  Notify notify_;
  std::string name_ = launcher_.device().info().name;
  DeviceArray<go::PlayoutStart> starts_{launcher_.device()};
  DeviceArray<go::PlayoutEnd> ends_{launcher_.device()};
  std::unique_ptr<go::PlayoutDevice> stand_in_;
};

}  // namespace foxhound::gpu
