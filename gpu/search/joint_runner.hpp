// The CPU's threads and a GPU behind the interface of one runner.
#pragma once

#include <future>
#include <map>
#include <unordered_map>

#include "engine/search/jobs/cpu_runner.hpp"
#include "gpu/runtime/batch_runner.hpp"
#include "gpu/search/pace.hpp"

namespace foxhound::gpu {

// A GPU has the most nodes, but a thread ends one job much sooner than a warp does. So a thread
// with nothing else to do races the GPU's oldest job, or takes over one of its series. Both
// devices give the same results. The jobs are private, and either all or none are in series.
class JointRunner final : public JobRunner {
 public:
  // Runs on a thread of its own. Null if there is no usable GPU.
  using OpenGpu = std::function<std::unique_ptr<BatchRunner>()>;

  // The CPU gets work first, and the GPU is opened only if enough piles up.
  JointRunner(std::unique_ptr<ThreadRunner> cpu, OpenGpu open_gpu);
  // The GPU gets work first, and keeps a job or a series for at least `head_start`.
  JointRunner(std::unique_ptr<ThreadRunner> cpu, std::unique_ptr<BatchRunner> gpu,
              Clock::duration head_start);

  size_t appetite() const override;
  size_t appetite_within(double seconds) const override;
  bool try_submit(const Job& job) override;
  bool try_collect(JobResult& result) override;
  void wait() override;
  void end_series(uint32_t place) override;

  // Null unless it has been opened.
  BatchRunner* gpu() const { return gpu_.get(); }
  // The results that the CPU's threads gave.
  uint64_t cpu_jobs() const { return cpu_jobs_; }

 private:
  // A device's side of the work.
  struct Share {
    JobRunner* runner = nullptr;
    Pace pace{1};
    uint32_t places = 0;
    std::vector<uint32_t> free_places{};

    size_t series() const { return places - free_places.size(); }
    size_t load() const { return greater(series(), pace.unfinished()); }
    uint32_t take_place();
  };

  // Where a caller's series is played.
  struct Home {
    Share* share = nullptr;
    uint32_t place = 0;
    Clock::time_point since{};
  };

  struct GpuJob {
    Job job;
    Clock::time_point since;
  };

  size_t gpu_room() const;
  bool send(Job job, Share& share);
  bool start(const Job& job, Share& share);
  bool continue_series(const Job& job);
  bool collect_from(Share& share, JobResult& result);

  void share_out();
  void start_waiting();
  void race_oldest();
  void take_over_series();
  bool is_worth_a_gpu() const;
  void seek_gpu();
  void use_gpu(std::unique_ptr<BatchRunner> gpu);

  std::unique_ptr<ThreadRunner> cpu_;
  std::unique_ptr<BatchRunner> gpu_;
  OpenGpu open_gpu_;  // Empty once it has been called.
  std::future<std::unique_ptr<BatchRunner>> opening_;
  bool prefers_gpu_ = false;
  Clock::duration head_start_{0};
  Share on_cpu_;
  Share on_gpu_;

  Clock::time_point now_ = Clock::now();
  Clock::time_point last_takeover_{};
  Clock::duration time_piled_up_{0};

  // A device knows a job by its number, as a caller may use an id again while a race's loser runs.
  uint64_t next_number_ = 0;
  std::unordered_map<uint64_t, uint64_t> ids_;  // Of the jobs sent and not yet answered.
  std::map<uint64_t, GpuJob> unraced_;
  std::deque<Job> waiting_;  // For either device: lone jobs, and the first of each series.
  std::deque<Job> leaving_;  // The next jobs of series that are to leave the GPU.
  std::vector<Home> homes_;  // By the caller's place.
  bool has_series_ = false;
  uint64_t cpu_jobs_ = 0;
};

}  // namespace foxhound::gpu
