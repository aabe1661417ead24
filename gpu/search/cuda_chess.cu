#include "gpu/search/cuda_backend.hpp"

extern "C" const char foxhound_cuda_chess[];

namespace foxhound::gpu {

std::unique_ptr<Backend> open_cuda_chess_backend(int device_id, double share) {
  using Chess = WarpGame<Pairing<chess::Position, chess::Evaluator>>;
  return std::make_unique<CudaBackend<Chess>>(device_id, foxhound_cuda_chess, share);
}

}  // namespace foxhound::gpu
