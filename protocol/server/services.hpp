// What all the server's clients share. Any thread may use it.
#pragma once

#include "protocol/server/batch_queue.hpp"
#include "protocol/server/engine_pool.hpp"
#include "protocol/server/limits.hpp"

namespace foxhound::server {

struct ServiceOptions {
  BatchQueue::Open open_batches;
  int threads = 1;
  gpu::DeviceSelection gpus{};
  Milliseconds longest_search = kUsualLongestSearch;
  std::optional<std::string> syzygy{};  // Folders of endgame tables.
};

class Services {
 public:
  // Opens the device for chess, and throws what that does. Other games wait for their first job.
  explicit Services(ServiceOptions options);

  const ServiceOptions& options() const { return options_; }
  bool has_gpu() const { return has_gpu_; }
  Metrics& metrics() { return metrics_; }
  EnginePool& engines() { return *engines_; }
  BatchQueue& batches(const GameModule& game) { return games_.at(&game)->batches; }
  const Profile& profile(const GameModule& game) const { return games_.at(&game)->profile; }
  // Null if the game has none.
  const Tablebase* tablebase(const GameModule& game) const {
    return tables_ && &tables_->rules() == &game.rules() ? tables_.get() : nullptr;
  }

  // Never the same twice.
  uint64_t new_player() { return ++last_player_; }

 private:
  struct ServedGame {
    Profile profile;
    BatchQueue batches;
  };

  ServiceOptions options_;
  std::shared_ptr<const Tablebase> tables_;
  Metrics metrics_;
  std::map<const GameModule*, std::unique_ptr<ServedGame>> games_;
  bool has_gpu_ = false;
  std::unique_ptr<EnginePool> engines_;
  std::atomic<uint64_t> last_player_{0};
};

}  // namespace foxhound::server
