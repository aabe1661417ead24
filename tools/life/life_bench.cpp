#include <algorithm>

#include "engine/core/stopwatch.hpp"
#include "gpu/life/gpu_stepper.hpp"
#include "protocol/service/reporting/log.hpp"
#include "tools/life/life_run.hpp"
#include "tools/plot/svg_plot.hpp"

namespace foxhound {
namespace {

struct LifeBackEnd {
  plot::Curve curve;
  std::unique_ptr<life::Stepper> stepper;
  gpu::GpuStepper* gpu = nullptr;  // The same object, on a GPU.
  int64_t longest_side = life::kLongestSide;

  double seconds_for(life::Field& field, const life::World& world, int64_t generations) const {
    const double before = gpu != nullptr ? gpu->kernel_seconds() : 0;
    const double whole = seconds_of([&] { stepper->step(field, world, generations); });
    return gpu != nullptr ? gpu->kernel_seconds() - before : whole;
  }
};

std::vector<LifeBackEnd> life_back_ends(const DeviceRequest& device) {
  constexpr int64_t kLongestInBytes = 4096;
  const int threads = device.threads;
  std::vector<LifeBackEnd> list;
  list.push_back({{"CPU, 1 thread", {}}, life::open_cpu_stepper(1)});
  if (threads > 1)
    list.push_back(
        {{"CPU, " + std::to_string(threads) + " threads", {}}, life::open_cpu_stepper(threads)});
  const auto add_gpu = [&](const char* name, std::unique_ptr<gpu::GpuStepper> stepper,
                           int64_t side) {
    gpu::GpuStepper* gpu = stepper.get();
    list.push_back({{name, {}}, std::move(stepper), gpu, side});
  };
  const int id = device.gpu_id();
  if (auto packed = open_chosen_gpu(device, true, [&] { return gpu::open_gpu_stepper(id); })) {
    add_gpu("GPU, global memory", gpu::open_gpu_stepper(id, gpu::LifeKernel::kGlobalCells),
            kLongestInBytes);
    add_gpu("GPU, shared memory", gpu::open_gpu_stepper(id, gpu::LifeKernel::kSharedCells),
            kLongestInBytes);
    add_gpu("GPU, packed", std::move(packed), life::kLongestSide);
  }
  return list;
}

}  // namespace

bool run_life_bench(const LifeBenchSettings& settings, void (*print_line)(std::string_view)) {
  constexpr int64_t kCheckedGenerations = 16;
  constexpr double kLeastSeconds = 0.05;
  std::optional<WholeFile> file;
  if (settings.plot) file.emplace(*settings.plot, plot::kSvgKind);
  plot::SvgPlot plot;
  std::vector<LifeBackEnd> back_ends = life_back_ends(settings.device);
  bool all_agree = true;
  print_line("| Side | Back end | G cell updates/s |\n|---|---|---|");
  for (int64_t side = 64; side <= settings.longest_side; side *= 4) {
    const life::World torus{{}, side, side, true};
    const life::Field soup = life::random_soup(box_in(torus, {}), settings.seed);
    std::optional<uint64_t> population;
    for (LifeBackEnd& back_end : back_ends) {
      if (side > back_end.longest_side) continue;
      life::Field field = soup;
      int64_t generations = kCheckedGenerations;
      double seconds = back_end.seconds_for(field, torus, generations);
      if (!population) population = field.population();
      if (population != field.population()) {
        log_error(back_end.curve.label + " differs from one CPU thread");
        all_agree = false;
      }
      while (seconds < kLeastSeconds)
        seconds = back_end.seconds_for(field, torus, generations *= 4);
      const double rate = static_cast<double>(side * side * generations) / seconds;
      back_end.curve.points.emplace_back(side, rate);
      print_line("| " + std::to_string(side) + " | " + back_end.curve.label + " | " +
                 with_decimals(rate / 1e9, 1) + " |");
    }
  }
  std::vector<plot::Curve> curves(back_ends.size());
  std::ranges::transform(back_ends, curves.begin(), &LifeBackEnd::curve);
  plot.add_curves("Cell updates a second on a torus", "Cells a side", curves);
  if (file) {
    file->write(plot.document());
    file->commit();
  }
  return all_agree;
}

}  // namespace foxhound
