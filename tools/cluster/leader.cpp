#include "tools/cluster/leader.hpp"

#include <algorithm>
#include <utility>

#include "engine/perft/cpu_perft.hpp"

namespace foxhound::cluster {
namespace {

class SpreadRunner final : public JobRunner {
 public:
  explicit SpreadRunner(Leader& leader) : leader_(leader) {
    for (int rank = 0; rank < leader.ranks(); ++rank) {
      // As many again are on their way there and back.
      const size_t capacity = 2 * leader.appetite_of(rank);
      shares_.push_back({{rank, Subject::kJobs}, capacity});
      appetite_ += capacity;
    }
  }

  size_t appetite() const override { return appetite_; }

  bool try_submit(const Job& job) override {
    constexpr size_t kBytesALetter = size_t{128} << 10;
    Share& emptiest = *std::ranges::min_element(shares_, {}, &Share::fullness);
    if (emptiest.jobs == emptiest.capacity) return false;
    ++emptiest.jobs;
    if (emptiest.unsent.put(job).bytes.size() >= kBytesALetter) send(emptiest);
    return true;
  }

  bool try_collect(JobResult& result) override {
    if (!results_ || !results_->has_more()) {
      for (Share& share : shares_) send(share);
      results_ = leader_.try_receive();
      if (!results_) return false;
    }
    --shares_[results_->rank].jobs;
    result = results_->take<JobResult>();
    return true;
  }

  void wait() override { doze(); }

 private:
  struct Share {
    Letter unsent;
    size_t capacity;
    size_t jobs = 0;

    double fullness() const { return static_cast<double>(jobs) / static_cast<double>(capacity); }
  };

  void send(Share& share) {
    if (!share.unsent.bytes.empty())
      leader_.send(std::exchange(share.unsent, {share.unsent.rank, Subject::kJobs}));
  }

  Leader& leader_;
  std::vector<Share> shares_;
  size_t appetite_ = 0;
  std::optional<Letter> results_;
};

class SpreadCounter final : public PerftCounter {
 public:
  SpreadCounter(Leader& leader, const Rules& rules) : leader_(leader), rules_(rules) {}

  const Rules& rules() const override { return rules_; }

  LeafCount count(std::span<const PackedState> roots, int depth, const PerftWatch& watch) override {
    constexpr size_t kSubtreesARank = 64;
    Subtrees all{{roots.begin(), roots.end()}, depth};
    all.split(rules_, kSubtreesARank * leader_.ranks());
    std::span<const PackedState> unsent = all.roots;
    // Large shares merge more positions on a GPU, and small ones let the ranks finish together.
    const auto hand_out = [&](int rank) {
      const size_t size = (unsent.size() + 2 * leader_.ranks() - 1) / (2 * leader_.ranks());
      if (size > 0)
        leader_.send(Letter{rank, Subject::kCount}.put(all.depth).put_all(unsent.first(size)));
      unsent = unsent.subspan(size);
    };
    for (int rank = 0; rank < leader_.ranks(); ++rank) hand_out(rank);
    LeafCount leaves = 0;
    for (size_t done = 0; done < all.roots.size();) {
      if (std::optional<Letter> letter = leader_.try_receive()) {
        done += letter->take<uint64_t>();
        leaves = add_leaves(leaves, letter->take<LeafCount>());
        hand_out(letter->rank);
      } else {
        doze();
      }
      watch.report(static_cast<double>(done) / static_cast<double>(all.roots.size()));
    }
    return leaves;
  }

 private:
  Leader& leader_;
  const Rules& rules_;
};

}  // namespace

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
  return std::make_unique<SpreadRunner>(*this);
}

std::unique_ptr<PerftCounter> Leader::open_counter(const Rules& rules) {
  open_all({0, Subject::kOpenCounter});
  return std::make_unique<SpreadCounter>(*this, rules);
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
