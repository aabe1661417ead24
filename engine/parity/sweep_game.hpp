// A parity game and its solution for algorithms that sweep over all vertices, on any device.
#pragma once

#include <algorithm>

#include "engine/core/input_error.hpp"
#include "engine/core/portable.hpp"
#include "engine/parity/game.hpp"

namespace foxhound::parity {

// What steps tell the host.
struct ParityNotes {
  uint32_t count;
  uint32_t summits[2];
};

struct GameView {
  uint32_t size;
  const uint32_t* priorities;
  const uint8_t* owners;
  const uint32_t* starts;
  const Vertex* ends;
  uint8_t* winners;
  Vertex* moves;
  ParityNotes* notes;

  FH_HD void note_change() const {
    // Volatile goes past a GPU multiprocessor's cache.
    volatile uint32_t& count = notes->count;
    if (count == 0) count = 1;
  }
};

// A Launcher runs a step for each of so many threads. A Memory is an array where those steps run.
template <class Launcher, template <class> class Memory>
class SweepGame {
 public:
  template <class T>
  using Array = Memory<T>;

  SweepGame(Launcher& launcher, const Game& game)
      : launcher_(launcher),
        game_(game),
        priorities_(device(), game.priorities),
        owners_(device(), game.owners),
        starts_(device(), game.successors.starts),
        ends_(device(), game.successors.ends),
        winners_(device(), std::vector<uint8_t>(game.size(), kUndecided)),
        moves_(device(), game.size()),
        notes_(device(), 1) {
    moves_.zero();
  }

  auto& device() { return launcher_.device(); }
  const Game& game() const { return game_; }

  GameView view() const {
    return {game_.size(), priorities_.data(), owners_.data(), starts_.data(),
            ends_.data(), winners_.data(),    moves_.data(),  notes_.data()};
  }

  template <class Step>
  void sweep(const Step& step) {
    launcher_.run(game_.size(), step);
  }

  // Waits for the step, and returns what it has noted.
  template <class Step>
  ParityNotes ask(const Step& step, uint32_t threads = 0) {
    notes_.zero();
    launcher_.run(threads > 0 ? threads : game_.size(), step);
    return notes_.at(0);
  }

  // Asking costs as much as a small sweep, so only every second one is asked.
  template <class Step>
  void sweep_until_still(const Step& step) {
    do {
      sweep(step);
    } while (ask(step).count != 0);
  }

  // For solvers that keep a counter for each vertex and priority.
  uint32_t priority_count() const {
    constexpr size_t kMostCounters = size_t{1} << 31;
    const uint32_t count = *std::ranges::max_element(game_.priorities) + 1;
    if (size_t{count} * game_.size() > kMostCounters)
      throw InputError("vertices times priorities exceed 2^31; use Zielonka's algorithm");
    return count;
  }

  Solution solution() const {
    Solution solution(game_.size());
    winners_.read(solution.winners);
    moves_.read(solution.moves);
    return solution;
  }

 private:
  Launcher& launcher_;
  const Game& game_;
  Array<uint32_t> priorities_;
  Array<uint8_t> owners_;
  Array<uint32_t> starts_;
  Array<Vertex> ends_;
  Array<uint8_t> winners_;
  Array<Vertex> moves_;
  Array<ParityNotes> notes_;
};

}  // namespace foxhound::parity
