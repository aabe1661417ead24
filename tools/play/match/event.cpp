#include "tools/play/match/event.hpp"

#include <algorithm>
#include <utility>

#include "protocol/service/reporting/log.hpp"
#include "tools/play/match/match_pgn.hpp"
#include "tools/play/players/play_setup.hpp"

namespace foxhound {

Event::Event(EventSettings settings, const Openings& openings, Warn warn)
    : settings_(std::move(settings)),
      openings_(openings),
      warn_(std::move(warn)),
      pairings_(settings_.pairings()),
      scores_(pairings_.size()),
      files_(settings_, openings, scores_),
      last_start_(settings_.seconds) {
  for (const PlayerSpec& player : settings_.play.players) names_.push_back(player.name);
  if (counted_pairs(0) != 0) test();
  if (files_.is_of_other_release()) {
    const std::string cause = in_quotes(settings_.state_path.value_or("")) +
                              " holds games of another release of Foxhound";
    if (!is_complete()) {
      throw InputError(cause + ", so play cannot go on; --games " +
                       std::to_string(2 * counted_pairs(pairings_.size() - 1)) + " reports them");
    }
    warn_(cause);
  }
  files_.repair(warn_);
  confine_to(std::nullopt);
}

void Event::meet_players() {
  if (!std::exchange(has_met_players_, true))
    names_ = player_names(settings_.play, openings_.rules());
}

bool Event::play(const GameModule& game, ShowProgress show_progress) {
  if (is_complete()) return false;
  meet_players();
  files_.save(scores_, "");  // Finds a full disk before any game is played.
  show_progress_ = std::move(show_progress);
  PlaySetup& setup = settings_.play;
  const bool has_many_batches = pairings_.size() > 1 && are_all_batched(setup);
  const bool takes_turns = has_many_batches && suits_gpu();
  if (has_many_batches && !takes_turns) setup.device.choice = DeviceChoice::kCpu;
  const bool used_gpu =
      takes_turns ? play_pairings_in_turn(game) : play_all_games(game, setup, *this);
  save();
  return used_gpu;
}

bool Event::suits_gpu() const {
  // With fewer, the CPU has played them all before a warp has ended one.
  constexpr uint64_t kPairsPerThread = 16;
  const DeviceRequest& device = settings_.play.device;
  if (device.choice != DeviceChoice::kAuto) return device.choice == DeviceChoice::kGpu;
  try {
    if (settings_.pairs >= kPairsPerThread * device.threads) return !gpu::list_devices().empty();
    log_note("using " + describe_cpu(device.threads));
  } catch (const gpu::GpuError& error) {
    log_note("using " + describe_cpu(device.threads) + ": " + error.what());
  }
  return false;
}

// A GPU holds two players, so the pairings take turns, each with a share of the time.
bool Event::play_pairings_in_turn(const GameModule& game) {
  bool used_gpu = false;
  std::vector<size_t> left = playing_;
  while (!left.empty()) {
    const auto [first, second] = pairings_[left.front()];
    const PlayerBatch batch(game, settings_.play, {first, second}, settings_.play.device);
    const double now = timer_.seconds();
    last_start_ = now + (settings_.seconds - now) / static_cast<double>(left.size());
    confine_to(left.front());
    batch.play(*this);
    used_gpu = used_gpu || batch.used_gpu();
    left.erase(left.begin());
  }
  return used_gpu;
}

void Event::confine_to(std::optional<size_t> pairing) {
  playing_.clear();
  round_ = settings_.pairs;
  turn_ = 0;
  for (size_t each = 0; each < pairings_.size(); ++each) {
    if (pairing.value_or(each) != each || counted_pairs(each) >= settings_.pairs) continue;
    playing_.push_back(each);
    round_ = std::min(round_, counted_pairs(each));
  }
  fresh_openings_.emplace(openings_);
}

std::optional<GameOrder> Event::next_game() {
  if (is_decided_) return std::nullopt;
  if (return_game_) return std::exchange(return_game_, std::nullopt);
  if (seconds_left() <= 0) return std::nullopt;
  for (; round_ < settings_.pairs; ++round_, turn_ = 0) {
    while (turn_ < playing_.size()) {
      const size_t pairing = playing_[turn_++];
      if (counted_pairs(pairing) > round_) continue;
      const Opening* opening = opening_of_round();
      if (opening == nullptr) return std::nullopt;
      const uint64_t number = first_game_of(round_, pairing);
      return_game_ = GameOrder{number + 1, *opening, players_in(number + 1)};
      return GameOrder{number, *opening, players_in(number)};
    }
  }
  return std::nullopt;
}

const Opening* Event::opening_of_round() {
  const std::optional<Opening>& opening = fresh_openings_->at(round_);
  if (!opening && !std::exchange(has_run_out_, true))
    warn_("no new opening can be found, so play ends after round " + std::to_string(round_));
  if (opening && fresh_openings_->has_lengthened() && !openings_.adds_random_moves() &&
      !std::exchange(has_lengthened_, true)) {
    warn_(
        "an opening has come round again; those that do get random moves, so that no game repeats");
  }
  return opening ? &*opening : nullptr;
}

uint64_t Event::first_game_of(uint64_t round, size_t pairing) const {
  return 2 * (round * pairings_.size() + pairing);
}

std::array<uint8_t, 2> Event::players_in(uint64_t game_number) const {
  const auto [first, second] = pairings_[game_number / 2 % pairings_.size()];
  return game_number % 2 == 0 ? std::array{first, second} : std::array{second, first};
}

void Event::finish(PlayedGame game) {
  nodes_ += game.nodes;
  const uint64_t number = game.number;
  if (is_forfeit(game.ending)) {
    warn_(in_quotes(names_[players_in(number)[index(game.forfeiter)]]) + " forfeits game " +
          std::to_string(number + 1) + ": " + game.fault);
  }
  uncounted_.emplace(number, std::move(game));
  const size_t pairing = number / 2 % pairings_.size();
  MatchScore& score = scores_[pairing];
  while (!is_decided_) {
    const uint64_t next = first_game_of(counted_pairs(pairing), pairing);
    if (!uncounted_.contains(next) || !uncounted_.contains(next + 1)) return;
    const int earned = count_game(uncounted_.extract(next).mapped(), score);
    ++score.pairs[earned + count_game(uncounted_.extract(next + 1).mapped(), score)];
    is_saved_ = false;
    test();
  }
}

int Event::count_game(const PlayedGame& game, MatchScore& score) {
  const auto side_of_first = Side(game.number % 2);
  const int earned = half_points(game.result, side_of_first);
  ++score.games[earned];
  if (is_forfeit(game.ending)) ++score.forfeits[game.forfeiter == side_of_first ? 0 : 1];
  if (files_.takes_games()) {
    const auto [white, black] = players_in(game.number);
    const uint64_t games_a_round = 2 * pairings_.size();
    const GameHeading heading{settings_.title,
                              std::to_string(game.number / games_a_round + 1) + "." +
                                  std::to_string(game.number % games_a_round + 1),
                              {names_[white], names_[black]},
                              {&settings_.play.players[white], &settings_.play.players[black]}};
    unsaved_games_ += format_match_game(openings_.rules(), game, heading);
  }
  return earned;
}

void Event::test() {
  is_decided_ =
      settings_.sprt && settings_.sprt->verdict(scores_[0].pairs) != Sprt::Verdict::kUndecided;
}

bool Event::keep_going() {
  constexpr double kSecondsBetweenSaves = 0.25;
  if (timer_.beats(kSecondsBetweenSaves)) {
    save();
    show_progress_();
  }
  return !is_decided_;
}

void Event::save() {
  if (!std::exchange(is_saved_, true)) files_.save(scores_, std::exchange(unsaved_games_, {}));
}

bool Event::is_complete() const {
  return is_decided_ || std::ranges::all_of(scores_, [&](const MatchScore& score) {
           return count_pairs(score.pairs) >= settings_.pairs;
         });
}

}  // namespace foxhound
