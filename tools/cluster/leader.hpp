#pragma once

#include <memory>

#include "engine/perft/perft.hpp"
#include "engine/search/node/profile.hpp"
#include "tools/cluster/post.hpp"
#include "tools/play/games/game_loop.hpp"

namespace foxhound::cluster {

// Hands one command's work to the ranks as they come free. It alone reads and writes files, so a
// run resumes as one process does. Once a worker has failed, calls throw InputError with its
// reason.
class Leader {
 public:
  Leader(Post& post, int ranks) : post_(post), appetites_(ranks) {}
  // Dismisses the workers, and waits until they have gone.
  ~Leader();
  Leader(const Leader&) = delete;
  Leader& operator=(const Leader&) = delete;

  // What these return must go before this does. The jobs are in no series.
  std::unique_ptr<JobRunner> open_runner(const Profile& profile, const Job& largest_job);
  std::unique_ptr<PerftCounter> open_counter(const Rules& rules);

  // As play_games, with one player. It follows open_runner, and each game stays on its rank.
  void play_games(const Adjudication& adjudication, const Job& player, Organiser& organiser);

  // These follow an opening.
  bool has_gpu() const { return gpus_ > 0; }
  std::string description() const;

  // For the runner and the counter.
  int ranks() const { return static_cast<int>(appetites_.size()); }
  size_t appetite_of(int rank) const { return appetites_[rank]; }
  void send(Letter letter) { post_.send(std::move(letter)); }
  std::optional<Letter> try_receive();

 private:
  void send_to_all(Letter letter);
  void open_all(const Letter& letter);

  Post& post_;
  std::vector<size_t> appetites_;
  int gpus_ = 0;
};

}  // namespace foxhound::cluster
