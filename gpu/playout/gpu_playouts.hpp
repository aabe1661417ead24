// Go playouts on a GPU, as front ends see them.
#pragma once

#include "engine/mcts/playout_device.hpp"
#include "gpu/runtime/batch_runner.hpp"

namespace foxhound::gpu {

class GpuPlayouts : public go::PlayoutDevice {
 public:
  virtual const std::string& device_name() const = 0;
};

// Opening throws GpuError. A later fault is told to `notify` once, from the thread that is using
// the device, and the CPU takes over.
std::unique_ptr<GpuPlayouts> open_gpu_playouts(int device_id, const Notify& notify);

// For open_batch_runner: the CPU's threads keep the trees.
std::unique_ptr<BatchRunner> open_playout_runner(const GameModule& game,
                                                 const BatchOptions& options, const Notify& notify);

}  // namespace foxhound::gpu
