#include "protocol/server/services.hpp"

#include "eval/registry/catalog.hpp"
#include "eval/registry/solver_catalog.hpp"

namespace foxhound::server {

Services::Services(ServiceOptions options) : options_(std::move(options)) {
  constexpr int kFewestSeats = 8;
  for (const GameModule* game : all_games()) {
    games_[game].reset(new ServedGame{// NOLINT(modernize-make-unique): it cannot be moved.
                                      game->default_profile(),
                                      {*game, options_.open_batches, options_.threads, metrics_}});
    // Solved now, so that no client's thread waits for it.
    perfect_play_in(game->rules());
  }
  BatchQueue& chess = batches(*all_games().front());
  chess.open_now();
  has_gpu_ = chess.is_on_gpu();
  seats_ =
      std::make_unique<Seats>(greater(2 * options_.threads, kFewestSeats),
                              has_gpu_ ? std::optional(options_.gpus) : std::nullopt, metrics_);
}

}  // namespace foxhound::server
