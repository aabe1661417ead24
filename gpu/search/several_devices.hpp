// Several devices behind the interface of one.
#pragma once

#include <algorithm>

#include "gpu/search/backend.hpp"
#include "gpu/search/gpu_search.hpp"

namespace foxhound::gpu {

// Each job goes to one device. `parts` is not empty.
std::unique_ptr<BatchRunner> combine(std::vector<std::unique_ptr<BatchRunner>> parts);

// Each device has its own team and table, and hears the others' deep entries.
std::unique_ptr<GpuOffload> combine(std::vector<std::unique_ptr<GpuOffload>> parts);

// Opens a part with `open(backend)` on each of the selected devices, and combines them.
template <class Open>
auto open_on_each(const GameModule& game, const DeviceSelection& selection, Open open) {
  const std::vector<int> ids = selection.listed_ids();
  std::vector<decltype(open(nullptr))> parts;
  parts.reserve(ids.size());
  for (const int id : ids) {
    const auto uses = static_cast<double>(std::ranges::count(ids, id));
    parts.push_back(open(open_cuda_backend(game, id, selection.share / uses)));
  }
  return parts.size() == 1 ? std::move(parts[0]) : combine(std::move(parts));
}

}  // namespace foxhound::gpu
