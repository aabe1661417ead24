#include "tools/play/players/session_player.hpp"

#include "protocol/service/session/options.hpp"

namespace foxhound {
namespace {

class SessionPlayer final : public Contestant {
 public:
  SessionPlayer(const PlayerSpec& spec, const GameModule& game, const DeviceSettings& device,
                GpuTurns& turns, Patience patience, const Session::Notify& notify)
      : spec_(spec), turns_(turns), patience_(patience), session_(notify) {
    session_.set_game(game);
    session_.set_eval_file(spec.eval_file);
    session_.set_tunables(spec.profile.tunables);
    session_.set_device(device);
    // No pipe lies between it and the clock.
    session_.play_settings().move_overhead = Milliseconds(0);
    set_options(session_, spec.options);
    if (session_.lacks_its_tables()) throw InputError("its Syzygy tables cannot be used");
    session_.require_device();
  }

  bool has_gpu() const override { return session_.has_gpu(); }

  void prepare(const Opening& /*opening*/, const Variation* variation) override {
    if (variation != nullptr) {
      const bool had_gpu = has_gpu();
      session_.set_tunables(variation->tunables);
      if (had_gpu && !has_gpu()) session_.require_device();
    }
    session_.clear();
  }

  Clock::duration move(LiveGame& game, const GameClocks& clocks) override {
    const std::optional<GameClock>& clock = clocks[index(game.side())];
    const GpuTurns::Turn turn(turns_, has_gpu() ? session_.device().gpus.share : 0);
    SearchLimits limits;
    limits.nodes = spec_.nodes;
    limits.depth = spec_.depth;
    limits.move_time = spec_.move_time;
    if (clock) {
      limits.time_left = clock->left();
      limits.increment = clock->increment();
      limits.moves_to_go = clock->moves_to_go();
    }
    session_.set_position(game.record());
    session_.consult_book(limits);
    const SearchReport report = session_.search(limits, SearchSignals{}, nullptr);
    const Clock::duration spent = Clock::now() - limits.start;
    if (const auto allowed = time_allowed(spec_, clock, patience_); allowed && spent > *allowed)
      throw Forfeit::on_time();
    const SearchLine& line = report.lines[0];
    game.play({line.moves[0], static_cast<uint8_t>(plies(line.depth)), line.bound, line.score},
              report.all_nodes());
    return spent;
  }

 private:
  const PlayerSpec& spec_;
  GpuTurns& turns_;
  Patience patience_;
  Session session_;
};

}  // namespace

std::unique_ptr<Contestant> start_session_player(const PlayerSpec& spec, const GameModule& game,
                                                 const DeviceSettings& device, GpuTurns& turns,
                                                 Patience patience, const Session::Notify& notify) {
  try {
    return std::make_unique<SessionPlayer>(spec, game, device, turns, patience, notify);
  } catch (const InputError& error) {
    throw InputError("the player " + in_quotes(spec.name) + " cannot play: " + error.what());
  }
}

}  // namespace foxhound
