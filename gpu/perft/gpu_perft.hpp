#pragma once

#include <memory>
#include <string>

#include "engine/perft/perft.hpp"
#include "gpu/runtime/devices.hpp"

namespace foxhound::gpu {

struct GpuPerftOptions {
  int device_id = 0;
  bool merges = false;  // Whether equal positions of a level are counted once.
};

// Its counts may throw GpuError. It takes memory as a count needs it, up to most of what is free.
class GpuPerft : public PerftCounter {
 public:
  virtual std::string device_name() const = 0;
};

// `rules` are those of a game in eval/registry/games.hpp. Throws GpuError.
std::unique_ptr<GpuPerft> open_gpu_perft(const Rules& rules, const GpuPerftOptions& options);

}  // namespace foxhound::gpu
