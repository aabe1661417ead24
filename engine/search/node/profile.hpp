#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include "engine/core/huge_pages.hpp"
#include "engine/search/node/tunables.hpp"

namespace foxhound {

// An evaluator's learned numbers, in a layout that only it knows and that may be copied bytewise.
struct alignas(64) WeightBlock {
  std::byte bytes[64];
};
using Weights = std::vector<WeightBlock, HugePageAllocator<WeightBlock>>;

// One setting of the engine.
struct Profile {
  std::shared_ptr<const Weights> weights;  // Null selects the game's hand-written evaluation.
  Tunables tunables;
};

}  // namespace foxhound
