#include "protocol/server/services.hpp"

#include "eval/registry/catalog.hpp"
#include "eval/registry/solver_catalog.hpp"
#include "protocol/service/session/shared_tables.hpp"

namespace foxhound::server {

Services::Services(ServiceOptions options) : options_(std::move(options)) {
  constexpr int kFewestEngines = 8;
  if (options_.syzygy)
    tables_ = open_required_tables(*options_.syzygy, all_games().front()->rules()).tablebase;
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
  engines_ = std::make_unique<EnginePool>(greater(2 * options_.threads, kFewestEngines),
                                          has_gpu_ ? std::optional(options_.gpus) : std::nullopt,
                                          metrics_);
}

}  // namespace foxhound::server
