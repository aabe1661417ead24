#pragma once

#include <condition_variable>
#include <mutex>
#include "protocol/service/session/session.hpp"
#include "tools/play/players/contestant.hpp"

namespace foxhound {

// Lets players whose shares of a card add up to more than all of it take turns.
class GpuTurns {
 public:
  // Waits until `share` of the card is free, and holds it.
  class Turn {
   public:
    Turn(GpuTurns& turns, double share) : turns_(turns), share_(share) {
      constexpr double kWholeCard = 1 + 1e-6;
      std::unique_lock lock(turns_.mutex_);
      turns_.is_freed_.wait(lock, [&] { return turns_.in_use_ + share_ <= kWholeCard; });
      turns_.in_use_ += share_;
    }

    ~Turn() {
      const std::scoped_lock lock(turns_.mutex_);
      turns_.in_use_ -= share_;
      turns_.is_freed_.notify_all();
    }

    Turn(const Turn&) = delete;
    Turn& operator=(const Turn&) = delete;

   private:
    GpuTurns& turns_;
    double share_;
  };

 private:
  std::mutex mutex_;
  std::condition_variable is_freed_;
  double in_use_ = 0;
};

// The whole engine inside this process, with its tables, threads and share of a GPU. The player's
// options override `device`. Throws InputError for a bad option, or if a GPU is required and there
// is none. `spec` and `turns` must outlive it.
std::unique_ptr<Contestant> start_session_player(const PlayerSpec& spec, const GameModule& game,
                                                 const DeviceSettings& device, GpuTurns& turns,
                                                 Patience patience, const Session::Notify& notify);

}  // namespace foxhound
