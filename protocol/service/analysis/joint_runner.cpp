#include "protocol/service/analysis/joint_runner.hpp"

namespace foxhound {
namespace {

class JointRunner final : public JobRunner {
 public:
  JointRunner(std::unique_ptr<JobRunner> cpu, std::unique_ptr<JobRunner> gpu)
      : cpu_(std::move(cpu)), gpu_(std::move(gpu)) {}

  size_t appetite() const override { return cpu_share() + gpu_->appetite(); }

  bool try_submit(const Job& job) override {
    if (on_cpu_ >= cpu_share() || !cpu_->try_submit(job)) return gpu_->try_submit(job);
    ++on_cpu_;
    return true;
  }

  bool try_collect(JobResult& result) override {
    if (on_cpu_ == 0 || !cpu_->try_collect(result)) return gpu_->try_collect(result);
    --on_cpu_;
    return true;
  }

  void wait() override { gpu_->wait(); }

 private:
  // About as many jobs as the CPU ends while a warp runs one.
  size_t cpu_share() const { return 4 * cpu_->appetite(); }

  std::unique_ptr<JobRunner> cpu_;
  std::unique_ptr<JobRunner> gpu_;
  size_t on_cpu_ = 0;
};

}  // namespace

std::unique_ptr<JobRunner> join_runners(std::unique_ptr<JobRunner> cpu,
                                        std::unique_ptr<JobRunner> gpu) {
  return std::make_unique<JointRunner>(std::move(cpu), std::move(gpu));
}

}  // namespace foxhound
