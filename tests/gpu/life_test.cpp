#include <map>
#include <set>

#include "engine/core/random.hpp"
#include "gpu/life/device_stepper.hpp"
#include "tests/gpu/host_launcher.hpp"

namespace foxhound::gpu {
namespace {

using LiveCells = std::set<std::pair<int64_t, int64_t>>;

LiveCells live_cells(const life::Field& field) {
  LiveCells cells;
  field.for_each_run([&](int64_t x, int64_t y, int64_t length) {
    while (length-- > 0) cells.emplace(x++, y);
  });
  return cells;
}

LiveCells naive_generation(const LiveCells& cells, const life::World& world) {
  const auto is_inside = [&](int64_t& place, int64_t size) {
    if (size == 0) return true;
    if (world.is_torus) place = (place + size / 2 + size) % size - size / 2;
    return place >= -(size / 2) && place < size - size / 2;
  };
  std::map<std::pair<int64_t, int64_t>, int> neighbours;
  for (const auto& [x, y] : cells) {
    for (int i = 0; i < 9; ++i) {
      std::pair<int64_t, int64_t> near{x + i % 3 - 1, y + i / 3 - 1};
      if (is_inside(near.first, world.width) && is_inside(near.second, world.height))
        neighbours[near] += i == 4 ? 0 : 1;
    }
  }
  LiveCells next;
  for (const auto& [cell, count] : neighbours) {
    if (((cells.contains(cell) ? world.rule.survives : world.rule.born) >> count & 1) != 0)
      next.insert(cell);
  }
  return next;
}

class LifeTest : public OnBothDevices {
 protected:
  static std::vector<std::unique_ptr<life::Stepper>> steppers() {
    std::vector<std::unique_ptr<life::Stepper>> list;
    for (const LifeKernel kernel :
         {LifeKernel::kPacked, LifeKernel::kGlobalCells, LifeKernel::kSharedCells}) {
      list.push_back(is_on_gpu() ? open_gpu_stepper(0, kernel)
                                 : std::make_unique<DeviceStepper<HostLauncher>>(0, kernel));
    }
    for (const Isa isa : {Isa::kPortable, Isa::kAvx2, Isa::kAvx512}) {
      if (cpu_supports(isa)) list.push_back(life::open_cpu_stepper(2, isa));
    }
    return list;
  }
};

TEST_P(LifeTest, EveryBackEndAgreesWithANaiveSimulator) {
  constexpr int kWidths[] = {0, 1, 2, 3, 7, 63, 64, 65, 128, 130, 513, 1925};
  constexpr int kHeights[] = {0, 1, 2, 5, 26};
  Random random(1);
  const auto back_ends = steppers();
  for (int round = 0; round < 60; ++round) {
    life::World world{{}, kWidths[round % 12], kHeights[round % 5], random.below(3) != 0};
    if (world.width > 500) world.height = world.height % 4 + 1;
    if (random.below(2) == 0) world.rule = {random.below(256) * 2U, random.below(512) * 1U};
    const life::Field start = life::random_soup(box_in(world, {-3, 9, 11, 6}), round);
    const int generations = random.below(world.width * world.height == 0 ? 40 : 20);
    LiveCells expected = live_cells(start);
    for (int i = 0; i < generations; ++i) expected = naive_generation(expected, world);
    for (size_t i = 0; i < back_ends.size(); ++i) {
      life::Field field = start;
      advance(field, world, generations, *back_ends[i]);
      ASSERT_EQ(live_cells(field), expected) << "round " << round << ", back end " << i;
      ASSERT_EQ(field.population(), expected.size());
    }
  }
}

TEST_P(LifeTest, ALargeFieldIsTheSameEverywhere) {
  const life::World world{{}, 2112, 300, true};
  std::set<std::vector<uint64_t>> results;
  for (const auto& stepper : steppers()) {
    life::Field field = life::random_soup(box_in(world, {}), 1);
    advance(field, world, 9, *stepper);
    std::vector<uint64_t> runs;
    field.for_each_run([&](int64_t x, int64_t y, int64_t length) {
      runs.push_back((y * 4096 + x) * 4096 + length);
    });
    results.insert(runs);
  }
  EXPECT_EQ(results.size(), 1U);
}

RUN_ON_BOTH_DEVICES(LifeTest);

}  // namespace
}  // namespace foxhound::gpu
