#include "tools/play/stream/stream.hpp"

#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>

#include "eval/registry/catalog.hpp"
#include "tools/play/selfplay/selfplay.hpp"
#include "tools/play/selfplay/training_record.hpp"
#include "tools/play/stream/labels.hpp"
#include "tools/play/stream/start_positions.hpp"

namespace foxhound {

// Lets games go on through a change of runner.
class ReplaceableRunner final : public JobRunner {
 public:
  void use(std::unique_ptr<JobRunner> runner) { runner_ = std::move(runner); }

  // Waits for its jobs, and keeps their results.
  void close() {
    for (JobResult result; in_flight_ > 0;) {
      if (!runner_->try_collect(result)) {
        runner_->wait();
        continue;
      }
      kept_.push_back(result);
      --in_flight_;
    }
    runner_.reset();
  }

  size_t appetite() const override { return runner_->appetite(); }
  void wait() override { runner_->wait(); }

  bool try_submit(const Job& job) override {
    if (!runner_->try_submit(job)) return false;
    ++in_flight_;
    return true;
  }

  bool try_collect(JobResult& result) override {
    if (!kept_.empty()) {
      result = kept_.front();
      kept_.pop_front();
      return true;
    }
    if (!runner_->try_collect(result)) return false;
    --in_flight_;
    return true;
  }

 private:
  std::unique_ptr<JobRunner> runner_;
  size_t in_flight_ = 0;
  std::deque<JobResult> kept_;
};

// A thread that plays its runner's games, and sleeps inside them between rounds.
class TrainingStream::Feeder final : public Organiser {
 public:
  Feeder(const StreamSettings& settings, size_t number)
      : settings_(settings),
        open_(settings.runners[number]),
        random_(mix_bits(mix_bits(settings.seed) + number)),
        thread_([this](std::stop_token stop) { run(std::move(stop)); }) {}

  // Allocating on a GPU waits for its kernels, so all feeders open before any begins.
  void open(const Profile& profile) {
    weights_ = profile.weights;
    runner_.use(open_(profile, player_));
    const int scale = net().scale(24);
    const Adjudication to_the_end{.max_plies = 300};
    // Decided positions and long shuffles teach little, and the labels need no result.
    adjudicated_ = {.win_plies = 3,
                    .win_score = scale,
                    .draw_plies = 8,
                    .draw_score = scale / 32,
                    .draw_after = 60,
                    .max_plies = 130,
                    .opening_limit = scale * 2 / 3};
    middle_game_ = adjudicated_;
    middle_game_.max_plies = 56;
    played_out_ = endings_ = to_the_end;
    played_out_.opening_limit = scale;
  }

  void begin_round(Clock::time_point end) {
    const std::lock_guard lock(mutex_);
    counts_ = {};
    round_end_ = end;
    is_playing_ = true;
    changed_.notify_all();
  }

  StreamCounts await_round() {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return !is_playing_ || fault_; });
    if (fault_) std::rethrow_exception(fault_);
    return counts_;
  }

  std::optional<GameOrder> next_game() override {
    if (!settings_.book.empty() && random_.below(6) != 0) return order_from_book();
    const auto percentile = random_.below(100);
    if (percentile < 6) return order_from(random_ending(rules_, random_), 0, 0, endings_);
    const Adjudication& adjudication = random_.below(12) == 0 ? played_out_ : adjudicated_;
    if (percentile < 16) return order_from(rules_.start(), 7, 0, adjudication);
    if (percentile < 30)
      return order_from(random_chess960_start(rules_, random_), 1, 6, adjudication);
    return order_from(rules_.start(), random_.below(4) == 0 ? 1 : 0, 9 + random_.below(8),
                      adjudication);
  }

  void finish(PlayedGame game) override {
    constexpr size_t kBytesAtOnce = 1 << 20;
    counts_.nodes += game.nodes;
    if (game.ending == Ending::kLopsidedOpening) return;
    ++counts_.games;
    counts_.positions += game.plies.size();
    append_labelled(game, net(), settings_.lambda, records_);
    if (records_.size() >= kBytesAtOnce) flush();
  }

  bool keep_going() override {
    if (Clock::now() < round_end_) return !stop_.stop_requested();
    runner_.close();
    flush();
    std::unique_lock lock(mutex_);
    is_playing_ = false;
    changed_.notify_all();
    return await_start(lock);
  }

 private:
  const chess::Net& net() const { return *chess::net_in(weights_.get()); }

  bool await_start(std::unique_lock<std::mutex>& lock) {
    return changed_.wait(lock, stop_, [&] { return is_playing_; });
  }

  void run(std::stop_token stop) {
    stop_ = std::move(stop);
    try {
      if (std::unique_lock lock(mutex_); !await_start(lock)) return;
      play_games(rules_, adjudicated_, runner_, {&player_, 1}, *this);
    } catch (...) {
      const std::lock_guard lock(mutex_);
      fault_ = std::current_exception();
      changed_.notify_all();
    }
  }

  GameOrder order_from(const PackedState& start, int random_plies, int likely_plies,
                       const Adjudication& adjudication) {
    GameOrder order{.opening = Openings(rules_, {{start}}, random_plies, random_.next()).at(0)};
    add_likely_moves(order.opening, rules_, likely_plies, net().policy(), random_);
    order.adjudication = &adjudication;
    return order;
  }

  // Most end early, as the opening and the middle game are where a net has most to learn.
  GameOrder order_from_book() {
    const std::vector<BookPosition>& book = settings_.book;
    const PackedState& start = book[random_.below(book.size())].state;
    const int plies = likely_plies_to_vary(book.size()) + random_.below(2);
    return order_from(start, 0, plies, random_.below(4) == 0 ? adjudicated_ : middle_game_);
  }

  void flush() {
    static std::mutex output_mutex;
    if (records_.empty()) return;
    const std::lock_guard lock(output_mutex);
    settings_.write(encode_training_header(records_.size() / sizeof(TrainingRecord)) + records_);
    records_.clear();
  }

  const Rules& rules_ = find_game("chess").rules();
  const StreamSettings& settings_;
  const StreamSettings::OpenRunner& open_;
  const Job player_ = selfplay_job(settings_.nodes);
  Random random_;
  std::shared_ptr<const Weights> weights_;
  Adjudication adjudicated_;
  Adjudication middle_game_;
  Adjudication played_out_;
  Adjudication endings_;
  ReplaceableRunner runner_;
  std::string records_;
  StreamCounts counts_;

  std::mutex mutex_;
  std::condition_variable_any changed_;
  bool is_playing_ = false;
  Clock::time_point round_end_;
  std::exception_ptr fault_;
  std::stop_token stop_;
  std::jthread thread_;  // Last, so that it ends before the rest does.
};

TrainingStream::TrainingStream(StreamSettings settings) : settings_(std::move(settings)) {
  for (const BookPosition& position : settings_.book) {
    if (position.state.as<chess::Position>().men() > TrainingRecord::kMostMen)
      throw InputError(
          "the book has a position with more than 32 men, which no net can learn from");
  }
  for (size_t number = 0; number < settings_.runners.size(); ++number)
    feeders_.push_back(std::make_unique<Feeder>(settings_, number));
}

TrainingStream::~TrainingStream() = default;

StreamCounts TrainingStream::play_round(const Profile& profile, double seconds) {
  if (!profile.weights || chess::net_in(profile.weights.get())->stands_for_turochamp())
    throw InputError("the stream needs a net to play with");
  for (const auto& feeder : feeders_) feeder->open(profile);
  const auto end = Clock::now() + std::chrono::duration_cast<Clock::duration>(
                                      std::chrono::duration<double>(seconds));
  for (const auto& feeder : feeders_) feeder->begin_round(end);
  StreamCounts total;
  for (const auto& feeder : feeders_) {
    const StreamCounts counts = feeder->await_round();
    total = {total.games + counts.games, total.positions + counts.positions,
             total.nodes + counts.nodes};
  }
  settings_.write(encode_training_header(0));
  return total;
}

}  // namespace foxhound
