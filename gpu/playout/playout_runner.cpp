#include "engine/mcts/tree_search.hpp"
#include "gpu/playout/gpu_playouts.hpp"

namespace foxhound::gpu {
namespace {

class PlayoutRunner final : public BatchRunner {
 public:
  PlayoutRunner(std::unique_ptr<JobRunner> trees, std::string device_name)
      : trees_(std::move(trees)), device_name_(std::move(device_name)) {}

  const std::string& device_name() const override { return device_name_; }
  BatchCounts counts() override { return {}; }
  size_t appetite() const override { return trees_->appetite(); }
  bool try_submit(const Job& job) override { return trees_->try_submit(job); }
  bool try_collect(JobResult& result) override { return trees_->try_collect(result); }
  void wait() override { trees_->wait(); }

 private:
  std::unique_ptr<JobRunner> trees_;
  std::string device_name_;
};

}  // namespace

std::unique_ptr<BatchRunner> open_playout_runner(const GameModule& game,
                                                 const BatchOptions& options,
                                                 const Notify& notify) {
  constexpr size_t kTreesAtOnce = 32;
  const std::vector<int> ids = options.devices.listed_ids();
  std::vector<std::unique_ptr<go::PlayoutDevice>> devices;
  std::string names;
  for (size_t i = 0; i < greater<size_t>(options.cpu_threads, ids.size()); ++i) {
    auto device = open_gpu_playouts(ids[i % ids.size()], notify);
    if (i < ids.size()) names += (i == 0 ? "" : ", ") + device->device_name();
    devices.push_back(std::move(device));
  }
  return std::make_unique<PlayoutRunner>(
      go::open_tree_runner(game, std::move(devices), kTreesAtOnce), names);
}

}  // namespace foxhound::gpu
