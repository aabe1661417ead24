#pragma once

#include "engine/core/game_record.hpp"
#include "engine/search/node/worker.hpp"
#include "engine/search/offload/offload.hpp"

namespace foxhound {

// Sends each move that the CPU has just searched to a warp, which tests the verdict some plies
// deeper. The answer comes back as table entries, which the CPU meets in its next iterations.
class Frontier final : public MoveListener {
 public:
  static constexpr uint64_t kJobId = 1;

  Frontier(Offload& offload, const GameRecord& root, const Table& table, int most_jobs)
      : offload_(offload),
        root_(root),
        game_keys_(root.drawing_keys()),
        table_(table),
        free_jobs_(most_jobs) {}

  void searched(const CpuStack& stack, int ply, Score score, uint64_t nodes) override;
  void finish_job() { ++free_jobs_; }

 private:
  struct Sent {
    uint32_t key = 0;
    Depth depth = Depth::kZero;
  };

  bool follow_line(const CpuStack& stack, int ply, Job& job) const;

  Offload& offload_;
  const GameRecord& root_;
  DrawingKeys game_keys_;
  const Table& table_;
  int free_jobs_;
  std::vector<Sent> sent_ = std::vector<Sent>(1 << 14);
};

}  // namespace foxhound
