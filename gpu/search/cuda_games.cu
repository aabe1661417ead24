#include "gpu/search/cuda_backend.hpp"

extern "C" const char foxhound_cuda_games[];

namespace foxhound::gpu {

std::unique_ptr<Backend> open_cuda_backend(const GameModule& game, int device_id, double share) {
  std::unique_ptr<Backend> backend;
  for_each_searched_game([&]<class Pairing>(Pairing) {
    if (game.rules().name() != Notation<typename Pairing::State>::kName) return;
    if constexpr (std::is_same_v<typename Pairing::State, chess::Position>) {
      backend = open_cuda_chess_backend(device_id, share);
    } else {
      backend =
          std::make_unique<CudaBackend<WarpGame<Pairing>>>(device_id, foxhound_cuda_games, share);
    }
  });
  return backend;
}

}  // namespace foxhound::gpu
