#pragma once

#include "engine/search/jobs/game_module.hpp"
#include "gpu/runtime/device.hpp"
#include "gpu/search/layout.hpp"

namespace foxhound::gpu {

// One game's resident kernel on one device: a real GPU, or host lanes in the tests.
class Backend {
 public:
  virtual ~Backend() = default;

  virtual Device& device() = 0;

  // How many blocks the device runs at once.
  virtual int resident_blocks(const KernelArgs& args) const = 0;
  virtual size_t workspace_bytes() const = 0;
  virtual size_t scratch_bytes(const Weights* weights) const = 0;
  virtual bool is_usual(const Weights* weights) const = 0;
  virtual bool fits(const PackedState& state) const = 0;

  // Starts one slice and returns at once.
  virtual void launch(const KernelArgs& args) = 0;
};

// The parts that follow from the game alone.
template <class WarpGame>
class BackendFor : public Backend {
 public:
  size_t workspace_bytes() const final { return sizeof(Workspace<typename WarpGame::Board>); }
  size_t scratch_bytes(const Weights* weights) const final {
    return WarpGame::scratch_bytes(weights);
  }
  bool is_usual(const Weights* weights) const final { return WarpGame::is_usual(weights); }
  bool fits(const PackedState& state) const final {
    return WarpGame::fits(state.as<typename WarpGame::State>());
  }

 protected:
  // Calls `use` with the game and the searcher of the kernel that `args` needs.
  template <class Use>
  static auto with_kernel(const KernelArgs& args, Use use) {
    return with_searcher(args.searcher, [&](auto kind) {
      const auto use_with_tables = [&]<class Game>(Game game) {
        if constexpr (decltype(kind)::value == Searcher::kPvs) {
          if (args.has_small_tables) return use(WithSmallTables<Game>{}, kind);
        }
        return use(game, kind);
      };
      if constexpr (decltype(kind)::value != Searcher::kMinimax) {
        if (args.has_usual_weights && args.service_lookups)
          return use_with_tables(typename WarpGame::Usual{});
      }
      return use_with_tables(WarpGame{});
    });
  }
};

// It uses `share` of the multiprocessors, and at least one. Throws GpuError.
std::unique_ptr<Backend> open_cuda_backend(const GameModule& game, int device_id, double share);

}  // namespace foxhound::gpu
