#include "tools/experiments/experiments.hpp"

#include <cstring>

#include "engine/search/jobs/cpu_runner.hpp"
#include "eval/registry/bench_positions.hpp"
#include "eval/registry/catalog.hpp"
#include "gpu/experiments/lab.hpp"
#include "gpu/playout/gpu_playouts.hpp"
#include "gpu/search/gpu_search.hpp"
#include "protocol/service/reporting/log.hpp"
#include "tools/bench/batch_bench.hpp"
#include "tools/plot/svg_plot.hpp"

namespace foxhound {
namespace {

using gpu::LabGame;
using gpu::LabSearch;

struct PublishedSearch {
  const char* name;
  LabGame game;
  LabSearch search;
  double speed_up;
};

constexpr PublishedSearch kPublishedSearches[] = {
    {"Minimax, Fox and Hounds, depth 16", LabGame::kFoxAndHounds, LabSearch::kMinimax, 64},
    {"Minimax, synthetic, depth 10", LabGame::kSynthetic, LabSearch::kMinimax, 83},
    {"Selective, Fox and Hounds", LabGame::kFoxAndHounds, LabSearch::kSelective, 122},
    {"Selective, synthetic", LabGame::kSynthetic, LabSearch::kSelective, 122},
    {"Quiescence, Fox and Hounds", LabGame::kFoxAndHounds, LabSearch::kQuiescence, 115},
    {"Quiescence, synthetic", LabGame::kSynthetic, LabSearch::kQuiescence, 115},
    {"Static, Fox and Hounds", LabGame::kFoxAndHounds, LabSearch::kStatic, 69},
};

class Experiments {
 public:
  Experiments(const ExperimentSettings& settings, void (*print_line)(std::string_view))
      : gpu_id_(settings.gpu_id), options_(settings.lab), print_line_(print_line) {}

  // False if a result differed from the CPU's.
  bool run(plot::SvgPlot& plot) {
    print_line_(describe_gpus({gpu_id_}, lab_->device_name()) + " against " +
                describe_cpu(options_.threads) + "\n");
    print_line_(
        "| Experiment | Tasks | Checked | GPU s | 1 thread s | Times 1 thread | Times all | "
        "Published |");
    print_line_("|---|---|---|---|---|---|---|---|");
    for (const PublishedSearch& published : kPublishedSearches) compare_search(published);
    compare_playouts();
    compare_splits();
    plot.add_bars("Speed-up, with a tick at the published one", bars_);
    print_line_("\n| Game | Matches at once | GPU moves/s | Times 1 thread | Times all |");
    print_line_("|---|---|---|---|---|");
    plot.add_curves("Moves a second, as a multiple of one CPU thread's", "Matches at once",
                    {scale_matches("cube4"), scale_matches("connect4"), scale_matches("reversi")});
    return all_agree_;
  }

 private:
  void print_row(const std::vector<std::string>& cells) const {
    std::string row;
    for (const std::string& cell : cells) row += "| " + cell + " ";
    print_line_(row + "|");
  }

  void check(const std::string& name, bool agrees) {
    if (!agrees) log_error(name + ": the GPU's results differ from the CPU's");
    all_agree_ = all_agree_ && agrees;
  }

  void show(const std::string& name, const gpu::Comparison& found, double published) {
    const double speed_up = found.one_thread_seconds / found.gpu_seconds;
    print_row({name, std::to_string(found.tasks), std::to_string(found.checked),
               with_decimals(found.gpu_seconds, 5), with_decimals(found.one_thread_seconds, 3),
               with_decimals(speed_up, 0),
               with_decimals(found.all_threads_seconds / found.gpu_seconds, 1),
               with_decimals(published, 0)});
    bars_.push_back({name, speed_up, published});
    check(name, found.differences == 0);
  }

  void compare_search(const PublishedSearch& published) {
    gpu::Comparison found = lab_->compare(published.game, published.search, options_);
    show(published.name, found, published.speed_up);
    if (published.search != LabSearch::kStatic) return;
    const double bus_rate =
        static_cast<double>(found.bytes_moved) / (found.gpu_seconds - found.kernel_seconds) / 1e9;
    found.gpu_seconds = found.kernel_seconds;
    show("The same, without transfers at " + with_decimals(bus_rate, 0) + " GB/s", found,
         published.speed_up);
  }

  void compare_playouts() {
    constexpr double kPublished = 122;
    constexpr go::Policy kLight = go::Policy::kLight;
    gpu::Comparison found{.tasks = options_.is_small ? size_t{64} : size_t{1} << 18};
    std::vector<go::PlayoutStart> starts(found.tasks, go::PlayoutStart::of(go::Position(19), 0));
    for (size_t i = 0; i < starts.size(); ++i) starts[i].seed = i;
    std::vector<go::PlayoutEnd> ends(found.tasks);
    const auto device = gpu::open_gpu_playouts(
        gpu_id_, [](const std::string& fault) { throw gpu::GpuError(fault); });
    device->run(kLight, starts, ends);
    found.gpu_seconds = seconds_of([&] { device->run(kLight, starts, ends); });
    compare_with_cpu(found, 1, options_, [&](size_t task, size_t /*end*/) -> size_t {
      go::PlayoutEnd end{};
      go::open_cpu_playouts()->run(kLight, {&starts[task], 1}, {&end, 1});
      return std::memcmp(&end, &ends[task], sizeof end) != 0 ? 1 : 0;
    });
    show("Light Go playouts, 19 by 19", found, kPublished);
  }

  void compare_splits() {
    constexpr double kPublished = 13.4;
    const gpu::SplitComparison found = lab_->compare_splits(options_);
    const double gain = found.naive_seconds / found.shared_seconds;
    print_line_(
        "\n| Qubic, depth 6 | Naive split s | Shared bounds s | Gain | Published | 1 thread s |");
    print_line_("|---|---|---|---|---|---|");
    print_row({"Alpha-beta", with_decimals(found.naive_seconds, 4),
               with_decimals(found.shared_seconds, 4), with_decimals(gain, 1),
               with_decimals(kPublished, 1), with_decimals(found.one_thread_seconds, 3)});
    bars_.push_back({"Shared bounds, against a naive split", gain, kPublished});
    check("Qubic", found.values_agree);
  }

  struct Matches {
    std::vector<PackedState> ends;
    double moves_per_second;
  };

  static Matches play_matches(const Rules& rules, JobRunner& runner, const Job& job,
                              std::span<const PackedState> starts) {
    constexpr int kPlies = 4;
    Matches matches{{starts.begin(), starts.end()}, 0};
    double moves = 0;
    const double seconds = seconds_of([&] {
      for (int ply = 0; ply < kPlies; ++ply) {
        for (const JobResult& result : run_timed_batch(runner, job, matches.ends).results) {
          if (result.moves().empty()) continue;
          rules.play(matches.ends[result.id], result.line[0]);
          ++moves;
        }
      }
    });
    matches.moves_per_second = moves / seconds;
    return matches;
  }

  plot::Curve scale_matches(const std::string& name) {
    const GameModule& game = find_game(name);
    const Rules& rules = game.rules();
    Job job;
    job.node_limit = 1000;
    const std::vector<PackedState> starts =
        playout_positions(rules, options_.is_small ? 16 : 16384, 1);
    const auto on_cpu = [&](int threads) {
      const size_t count = lesser<size_t>(starts.size(), 256 * threads);
      return play_matches(rules, *open_cpu_runner(game, {game.default_profile()}, threads), job,
                          std::span(starts).first(count));
    };
    const Matches one = on_cpu(1);
    const Matches all = on_cpu(options_.threads);
    const auto runner = gpu::open_batch_runner(
        game, {game.default_profile()}, {.devices = {{gpu_id_}}, .largest_job = job}, log_warning);
    plot::Curve curve{name, {}};
    for (size_t count = 4; count <= starts.size(); count *= 4) {
      const Matches found = play_matches(rules, *runner, job, std::span(starts).first(count));
      const auto is_same = [&](const PackedState& a, const PackedState& b) {
        return rules.key(a) == rules.key(b);
      };
      const size_t checked = lesser(count, all.ends.size());
      check(name, std::ranges::equal(std::span(found.ends).first(checked),
                                     std::span(all.ends).first(checked), is_same));
      const double speed_up = found.moves_per_second / one.moves_per_second;
      print_row({name, std::to_string(count), with_decimals(found.moves_per_second, 0),
                 with_decimals(speed_up, 2),
                 with_decimals(found.moves_per_second / all.moves_per_second, 2)});
      curve.points.emplace_back(count, speed_up);
    }
    return curve;
  }

  int gpu_id_;
  gpu::LabOptions options_;
  void (*print_line_)(std::string_view);
  std::unique_ptr<gpu::Lab> lab_ = gpu::open_lab(gpu_id_);
  std::vector<plot::Bar> bars_;
  bool all_agree_ = true;
};

}  // namespace

bool run_experiments(const ExperimentSettings& settings, void (*print_line)(std::string_view)) {
  std::optional<WholeFile> file;
  if (settings.plot) file.emplace(*settings.plot, plot::kSvgKind);
  plot::SvgPlot plot;
  try {
    const bool all_agree = Experiments(settings, print_line).run(plot);
    if (file) {
      file->write(plot.document());
      file->commit();
    }
    return all_agree;
  } catch (const gpu::GpuError& error) {
    throw InputError(std::string("the experiments need a GPU: ") + error.what());
  }
}

}  // namespace foxhound
