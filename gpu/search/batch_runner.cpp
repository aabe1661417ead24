#include <deque>
#include <thread>
#include <utility>

#include "engine/search/jobs/cpu_runner.hpp"
#include "gpu/playout/gpu_playouts.hpp"
#include "gpu/search/gpu_search.hpp"
#include "gpu/search/resident_search.hpp"
#include "gpu/search/several_devices.hpp"

namespace foxhound::gpu {
namespace {

ResidentOptions resident_options(const BatchOptions& options) {
  ResidentOptions resident;
  resident.service_lookups = options.service_lookups;
  return resident;
}

// Keeps a copy of each job on the device, so that the CPU can take them over after a fault. Both
// give the same results, except that a series starts again with an empty table.
class GpuBatchRunner final : public BatchRunner {
 public:
  GpuBatchRunner(std::unique_ptr<Backend> backend, const GameModule& game,
                 std::vector<Profile> profiles, const BatchOptions& options, Notify notify)
      : game_(game),
        profiles_(std::move(profiles)),
        cpu_threads_(options.cpu_threads),
        notify_(std::move(notify)),
        gpu_(std::in_place, std::move(backend), MemoryWishes{profiles_, 0, options.largest_job},
             resident_options(options)),
        device_name_(gpu_->device_name()),
        appetite_(gpu_->capacity()),
        width_(gpu_->warp_count()) {
    copies_.reserve(appetite_);
    if (const std::string shortage = gpu_->memory_shortage(); !shortage.empty()) notify_(shortage);
  }

  const std::string& device_name() const override { return device_name_; }
  size_t appetite() const override { return appetite_; }
  size_t width() const override { return width_; }

  bool accepts(const Job& job) const override {
    Job anywhere = job;
    anywhere.series.place = 0;
    return gpu_ && gpu_->accepts(anywhere);
  }

  bool try_submit(const Job& job) override {
    if (!gpu_ || !gpu_->accepts(job)) return try_submit_to_cpu(job);
    Job numbered = job;
    numbered.id = free_copies_.empty() ? copies_.size() : free_copies_.back();
    if (!gpu_->try_submit(numbered)) return false;
    if (free_copies_.empty()) {
      copies_.emplace_back(job);
    } else {
      copies_[numbered.id] = job;
      free_copies_.pop_back();
    }
    pump_now_and_then();
    return true;
  }

  bool try_collect(JobResult& result) override {
    pump_now_and_then();
    if (gpu_ && gpu_->try_collect(result)) {
      free_copies_.push_back(result.id);
      result.id = std::exchange(copies_[result.id], std::nullopt).value_or(Job{}).id;
      return true;
    }
    pump();
    while (!orphans_.empty() && try_submit_to_cpu(orphans_.front())) orphans_.pop_front();
    return cpu_ && cpu_->try_collect(result);
  }

  void wait() override {
    pump();
    std::this_thread::sleep_for(std::chrono::microseconds(100));
  }

  std::vector<SeriesMemory> copy_series(uint32_t place) override {
    std::vector<SeriesMemory> memories;
    guarded([&] { memories = gpu_->copy_series(place); });
    return memories;
  }

  BatchCounts counts() override {
    guarded([&] {
      const Totals totals = gpu_->totals();
      counts_.served_lookups = totals.served_lookups;
      counts_.lookups = totals.served_lookups + totals.own_lookups;
    });
    return counts_;
  }

 private:
  bool try_submit_to_cpu(const Job& job) {
    if (!cpu_) cpu_ = open_cpu_runner(game_, profiles_, cpu_threads_);
    if (!cpu_->try_submit(job)) return false;
    ++counts_.cpu_jobs;
    return true;
  }

  void pump() {
    guarded([&] { gpu_->pump(); });
  }

  // A caller that never finds the rings empty must still get its next slice started.
  void pump_now_and_then() {
    if (++calls_ % 128 == 0) pump();
  }

  template <class Action>
  void guarded(Action action) {
    if (!gpu_) return;
    try {
      action();
    } catch (const GpuError& error) {
      gpu_.reset();
      for (const std::optional<Job>& job : copies_) {
        if (job) orphans_.push_back(*job);
      }
      notify_(std::string("the GPU failed (") + error.what() + "); going on with the CPU");
    }
  }

  const GameModule& game_;
  std::vector<Profile> profiles_;
  int cpu_threads_;
  Notify notify_;
  std::optional<ResidentSearch> gpu_;
  std::string device_name_;
  size_t appetite_;
  size_t width_;
  std::vector<std::optional<Job>> copies_;  // A job's id on the device is its place here.
  std::vector<uint64_t> free_copies_;
  std::deque<Job> orphans_;
  std::unique_ptr<JobRunner> cpu_;
  BatchCounts counts_;
  uint32_t calls_ = 0;
};

}  // namespace

std::unique_ptr<BatchRunner> open_batch_runner(std::unique_ptr<Backend> backend,
                                               const GameModule& game,
                                               std::vector<Profile> profiles,
                                               const BatchOptions& options, Notify notify) {
  if (profiles.size() > KernelArgs::kMostProfiles)
    throw GpuError("the GPU takes at most two settings at once");
  return std::make_unique<GpuBatchRunner>(std::move(backend), game, std::move(profiles), options,
                                          std::move(notify));
}

std::unique_ptr<BatchRunner> open_batch_runner(const GameModule& game,
                                               const std::vector<Profile>& profiles,
                                               const BatchOptions& options, const Notify& notify) {
  if (game.search_style().is_monte_carlo) return open_playout_runner(game, options, notify);
  return open_on_each(game, options.devices, [&](std::unique_ptr<Backend> backend) {
    return open_batch_runner(std::move(backend), game, profiles, options, notify);
  });
}

}  // namespace foxhound::gpu
