#include "tools/cluster/leader.hpp"

#include "tools/cluster/letters.hpp"

namespace foxhound::cluster {

Leader::~Leader() {
  send_to_all({0, Subject::kDismiss});
  for (int left = ranks(); left > 0;) {
    const std::optional<Letter> letter = post_.try_receive();
    if (!letter) doze();
    if (letter && letter->subject == Subject::kGone) --left;
  }
}

void Leader::send_to_all(Letter letter) {
  for (letter.rank = 0; letter.rank < ranks(); ++letter.rank) send(letter);
}

std::optional<Letter> Leader::try_receive() {
  std::optional<Letter> letter = post_.try_receive();
  if (letter && letter->subject == Subject::kFailed)
    throw InputError("rank " + std::to_string(letter->rank) + ": " + letter->bytes);
  return letter;
}

void Leader::open_all(const Letter& letter) {
  send_to_all(letter);
  gpus_ = 0;
  for (int left = ranks(); left > 0;) {
    if (std::optional<Letter> ready = try_receive()) {
      appetites_[ready->rank] = ready->take<uint64_t>();
      gpus_ += ready->take<bool>() ? 1 : 0;
      --left;
    } else {
      doze();
    }
  }
}

std::string Leader::description() const {
  return std::to_string(ranks()) + (ranks() == 1 ? " rank, " : " ranks, ") + std::to_string(gpus_) +
         " with a GPU";
}

std::unique_ptr<JobRunner> Leader::open_runner(const Profile& profile, const Job& largest_job) {
  Letter letter{0, Subject::kOpenRunner};
  put_profile(letter.put(largest_job), profile);
  open_all(letter);
  return spread_runner(*this);
}

std::unique_ptr<PerftCounter> Leader::open_counter(const Rules& rules) {
  open_all({0, Subject::kOpenCounter});
  return spread_counter(*this, rules);
}

void Leader::play_games(const Adjudication& adjudication, const Job& player, Organiser& organiser) {
  // So that a small run is spread over the ranks too.
  constexpr uint64_t kMostOrdersAtOnce = 256;
  send_to_all(Letter{0, Subject::kPlay}.put(adjudication).put(player));
  for (int playing = ranks(); playing > 0 && organiser.keep_going();) {
    std::optional<Letter> letter = try_receive();
    if (!letter) {
      doze();
    } else if (letter->subject == Subject::kPlayed) {
      --playing;
    } else {
      uint64_t wanted = lesser(letter->take<uint64_t>(), kMostOrdersAtOnce);
      while (letter->has_more()) organiser.finish(take_game(*letter));
      Letter orders{letter->rank, Subject::kOrders};
      for (std::optional<GameOrder> order; wanted > 0 && (order = organiser.next_game()); --wanted)
        put_opening(orders.put(order->number), order->opening);
      send(std::move(orders));
    }
  }
}

}  // namespace foxhound::cluster
