#pragma once

#include "engine/core/stopwatch.hpp"
#include "gpu/life/gpu_stepper.hpp"
#include "gpu/life/life_cells.hpp"
#include "gpu/life/life_strip.hpp"
#include "gpu/runtime/device_array.hpp"

namespace foxhound::gpu {

template <class Launcher>
class DeviceStepper final : public GpuStepper {
 public:
  DeviceStepper(int device_id, LifeKernel kernel) : launcher_(device_id), kernel_(kernel) {
    // A GPU that cannot run the kernels shows it here, where a caller can still choose the CPU.
    life::Field trial({0, 0, 1, 1});
    step(trial, {{}, 1, 1, true}, kGenerationsAPass + 1);
    kernel_seconds_ = 0;
  }

  const std::string& device_name() const override { return name_; }
  double kernel_seconds() const override { return kernel_seconds_; }

  void step(life::Field& field, const life::World& world, int64_t generations) override {
    if (kernel_ != LifeKernel::kPacked) return step_cells(field, world, generations);
    words_[0].assign(field.words());
    words_[1].resize(field.words().size());
    words_[1].zero();
    LifePass pass{field.shape(), world.wraps_across(), world.wraps_down(), 0, nullptr, nullptr};
    pass.band_rows = band_rows_for(pass);
    timed([&] {
      for (; generations > 0; std::swap(words_[0], words_[1])) {
        pass.from = words_[0].data();
        pass.to = words_[1].data();
        life::with_bit_rule(world.rule,
                            [&](auto rule) { generations -= launch(pass, rule, generations); });
      }
    });
    words_[0].read(field.words());
  }

 private:
  static constexpr int kGenerationsAPass = 8;

  // As many warps as the card holds at once, unless the bands would be mostly overlap.
  int band_rows_for(const LifePass& pass) {
    constexpr int kWarpsPerMultiprocessor = 12;
    const int warps = kWarpsPerMultiprocessor * launcher_.device().info().multiprocessors;
    const int bands = greater(warps / pass.strips(), 1);
    return clamped((pass.shape.height + bands - 1) / bands, kGenerationsAPass, 1 << 14);
  }

  // Returns the generations made. Other rules than Conway's need more registers.
  template <class BitRule>
  int launch(const LifePass& pass, const BitRule& rule, int64_t generations) {
    constexpr int kMost = std::is_same_v<BitRule, life::ConwayRule> ? kGenerationsAPass : 4;
    if (generations < kMost) {
      launcher_.run_warps(pass.warps(), LifeStrip<BitRule, 1, true>{pass, rule});
      return 1;
    }
    if (pass.wraps_across && pass.wraps_down && pass.shape.width % 64 == 0) {
      launcher_.run_warps(pass.warps(), LifeStrip<BitRule, kMost, false>{pass, rule});
    } else {
      launcher_.run_warps(pass.warps(), LifeStrip<BitRule, kMost, true>{pass, rule});
    }
    return kMost;
  }

  void step_cells(life::Field& field, const life::World& world, int64_t generations) {
    const life::Box box = field.box();
    if (box.width * box.height > int64_t{1} << 31)
      throw GpuError("this kernel takes at most 2^31 cells");
    std::vector<uint8_t> cells(box.width * box.height);
    for (int64_t y = 0; y < box.height; ++y) {
      for (int64_t x = 0; x < box.width; ++x)
        cells[y * box.width + x] = field.row(y)[x / 64] >> x % 64 & 1;
    }
    DeviceArray<uint8_t> from(launcher_.device(), cells);
    DeviceArray<uint8_t> to(launcher_.device(), cells.size());
    timed([&] {
      for (; generations > 0; --generations, std::swap(from, to)) {
        const CellGrid grid{field.shape().width,
                            field.shape().height,
                            world.wraps_across(),
                            world.wraps_down(),
                            world.rule,
                            from.data(),
                            to.data()};
        if (kernel_ == LifeKernel::kGlobalCells) {
          launcher_.run(static_cast<uint32_t>(cells.size()), GlobalCells{grid});
        } else {
          launcher_.run_warps(SharedCells{grid}.tiles(), SharedCells{grid});
        }
      }
    });
    from.read(cells);
    field = life::Field(box);
    for (int64_t y = 0; y < box.height; ++y) {
      for (int64_t x = 0; x < box.width; ++x)
        field.row(y)[x / 64] |= uint64_t{cells[y * box.width + x]} << x % 64;
    }
  }

  template <class Launches>
  void timed(Launches launches) {
    launcher_.device().wait_until_idle();
    kernel_seconds_ += seconds_of([&] {
      launches();
      launcher_.device().wait_until_idle();
    });
  }

  Launcher launcher_;
  LifeKernel kernel_;
  std::string name_ = launcher_.device().info().name;
  DeviceArray<uint64_t> words_[2]{DeviceArray<uint64_t>(launcher_.device()),
                                  DeviceArray<uint64_t>(launcher_.device())};
  double kernel_seconds_ = 0;
};

}  // namespace foxhound::gpu
