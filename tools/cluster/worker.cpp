#include "tools/cluster/worker.hpp"

#include <deque>
#include <utility>

#include "tools/play/games/game_loop.hpp"

namespace foxhound::cluster {
namespace {

// A worker's end of the post, which notes its dismissal.
class Mailbox {
 public:
  explicit Mailbox(Post& post) : post_(post) {}

  std::atomic<bool> is_dismissed{false};

  void send(Letter letter) { post_.send(std::move(letter)); }

  std::optional<Letter> try_receive() {
    std::optional<Letter> letter = post_.try_receive();
    if (!letter || letter->subject != Subject::kDismiss) return letter;
    is_dismissed = true;
    return std::nullopt;
  }

 private:
  Post& post_;
};

// Takes its games from the leader's organiser. One question to it is open at a time, and carries
// the games that have ended.
class RemoteOrganiser final : public Organiser {
 public:
  RemoteOrganiser(Mailbox& mailbox, size_t appetite) : mailbox_(mailbox), appetite_(appetite) {}

  std::optional<GameOrder> next_game() override {
    // Play ends if this gives nothing while no game is in progress.
    while (orders_.empty() && held_ == 0 && (!was_refused_ || is_asking_ || !ended_.empty()) &&
           keep_going())
      doze();
    if (orders_.empty()) return std::nullopt;
    GameOrder order = std::move(orders_.front());
    orders_.pop_front();
    return order;
  }

  void finish(PlayedGame game) override {
    --held_;
    ended_.push_back(std::move(game));
  }

  bool keep_going() override {
    if (std::optional<Letter> letter = mailbox_.try_receive()) {
      is_asking_ = false;
      was_refused_ = !letter->has_more();
      for (; letter->has_more(); ++held_)
        orders_.push_back({letter->take<uint64_t>(), take_opening(*letter)});
    }
    if (!is_asking_ && (!ended_.empty() || (!was_refused_ && held_ < appetite_))) ask();
    return !mailbox_.is_dismissed;
  }

 private:
  void ask() {
    Letter letter{0, Subject::kGames};
    letter.put<uint64_t>(appetite_ - held_);
    for (const PlayedGame& game : std::exchange(ended_, {})) put_game(letter, game);
    mailbox_.send(std::move(letter));
    is_asking_ = true;
  }

  Mailbox& mailbox_;
  size_t appetite_;
  std::deque<GameOrder> orders_;
  size_t held_ = 0;  // Ordered or in progress.
  std::vector<PlayedGame> ended_;
  bool is_asking_ = false;
  bool was_refused_ = false;
};

class RankWorker {
 public:
  RankWorker(Mailbox& mailbox, const Devices& devices) : mailbox_(mailbox), devices_(devices) {}

  void run() {
    while (!mailbox_.is_dismissed) {
      if (std::optional<Letter> letter = mailbox_.try_receive()) {
        obey(*letter);
      } else if (unfinished_ > 0) {
        run_jobs();
      } else {
        doze();
      }
    }
  }

 private:
  void obey(Letter& letter) {
    switch (letter.subject) {
      case Subject::kOpenRunner: return open_runner(letter);
      case Subject::kOpenCounter: return open_counter();
      case Subject::kCount: return count(letter);
      case Subject::kPlay: return play(letter);
      default:
        for (; letter.has_more(); ++unfinished_) jobs_.push_back(letter.take<Job>());
    }
  }

  void report_ready(uint64_t appetite, bool is_gpu) {
    mailbox_.send(Letter{0, Subject::kReady}.put(appetite).put(is_gpu));
  }

  void open_runner(Letter& letter) {
    const auto largest_job = letter.take<Job>();
    Opened<JobRunner> opened = devices_.open_runner(take_profile(letter), largest_job);
    runner_ = std::move(opened.device);
    report_ready(runner_->appetite(), opened.is_gpu);
  }

  void open_counter() {
    Opened<PerftCounter> opened = devices_.open_counter();
    counter_ = std::move(opened.device);
    report_ready(1, opened.is_gpu);
  }

  void run_jobs() {
    while (!jobs_.empty() && runner_->try_submit(jobs_.front())) jobs_.pop_front();
    Letter results{0, Subject::kResults};
    for (JobResult result; runner_->try_collect(result); --unfinished_) results.put(result);
    if (results.bytes.empty()) return runner_->wait();
    mailbox_.send(std::move(results));
  }

  void count(Letter& letter) {
    const auto depth = letter.take<int>();
    const auto roots = letter.take_all<std::vector<PackedState>>();
    // Nothing but a dismissal can come meanwhile.
    const PerftWatch watch{&mailbox_.is_dismissed,
                           [this](double /*share*/) { mailbox_.try_receive(); }};
    const LeafCount leaves = counter_->count(roots, depth, watch);
    mailbox_.send(Letter{0, Subject::kCounted}.put<uint64_t>(roots.size()).put(leaves));
  }

  void play(Letter& letter) {
    const auto adjudication = letter.take<Adjudication>();
    const auto player = letter.take<Job>();
    RemoteOrganiser organiser(mailbox_, runner_->appetite());
    play_games(devices_.rules, adjudication, *runner_, {&player, 1}, organiser);
    mailbox_.send({0, Subject::kPlayed});
  }

  Mailbox& mailbox_;
  const Devices& devices_;
  std::unique_ptr<JobRunner> runner_;
  std::unique_ptr<PerftCounter> counter_;
  std::deque<Job> jobs_;
  size_t unfinished_ = 0;
};

}  // namespace

void work_for_leader(Post& post, const Devices& devices) {
  Mailbox mailbox(post);
  try {
    RankWorker(mailbox, devices).run();
  } catch (const std::exception& error) {
    mailbox.send({0, Subject::kFailed, error.what()});
  }
  while (!mailbox.is_dismissed) {
    if (!mailbox.try_receive()) doze();
  }
  mailbox.send({0, Subject::kGone});
}

}  // namespace foxhound::cluster
