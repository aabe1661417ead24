#include "tools/play/tune/tuner.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

namespace foxhound {
namespace {

// TuneProgress as the counts that a state file holds. A value is stored as its bits.
struct StoredTune {
  explicit StoredTune(const TuneProgress& progress)
      : counts{progress.pairs, progress.trials, progress.forfeits, progress.stride},
        values(progress.spsa.values.size()),
        course(TuneProgress::kMostSamples * values.size()) {
    const auto bits = [](double value) { return std::bit_cast<uint64_t>(value); };
    std::ranges::transform(progress.spsa.values, values.begin(), bits);
    std::ranges::transform(progress.course, course.begin(), bits);
    for (const Pentanomial& pairs : progress.spsa.plus_pairs)
      plus_pairs.insert(plus_pairs.end(), pairs.begin(), pairs.end());
  }

  std::vector<StateFile::Row> rows() {
    return {{"counts", counts}, {"values", values}, {"plus", plus_pairs}, {"course", course}};
  }

  TuneProgress progress() const {
    TuneProgress read{{}, counts[0], counts[1], counts[2], std::max<uint64_t>(counts[3], 1), {}};
    for (size_t i = 0; i < values.size(); ++i) {
      read.spsa.values.push_back(std::bit_cast<double>(values[i]));
      std::copy_n(&plus_pairs[5 * i], 5, read.spsa.plus_pairs.emplace_back().begin());
    }
    const size_t samples = std::min(read.pairs / read.stride + 1, TuneProgress::kMostSamples);
    for (size_t i = 0; i < samples * values.size(); ++i)
      read.course.push_back(std::bit_cast<double>(course[i]));
    return read;
  }

  std::array<uint64_t, 4> counts;
  std::vector<uint64_t> values;
  std::vector<uint64_t> plus_pairs;
  std::vector<uint64_t> course;
};

}  // namespace

SpsaState spsa_start(std::span<const Parameter> parameters) {
  SpsaState state{{}, std::vector<Pentanomial>(parameters.size())};
  for (const Parameter& parameter : parameters) state.values.push_back(parameter.value);
  return state;
}

SpsaTrial draw_trial(std::span<const Parameter> parameters, const SpsaSchedule& schedule,
                     const SpsaState& state, uint64_t iteration, Random& random) {
  const auto last = static_cast<double>(std::max<uint64_t>(schedule.iterations, 1));
  const double now = std::min(static_cast<double>(iteration), last);
  const double stability = schedule.a_ratio * last;
  const double c_scale = std::pow(last / now, schedule.gamma);
  const double a_scale = std::pow((stability + last) / (stability + now), schedule.alpha);
  SpsaTrial trial;
  for (size_t i = 0; i < parameters.size(); ++i) {
    const Parameter& parameter = parameters[i];
    // Less than a half would often round both sides to one integer.
    const double c = std::max(parameter.c_end * c_scale, parameter.is_integer ? 0.5 : 0);
    const double a = parameter.r_end * parameter.c_end * parameter.c_end * a_scale;
    const double sign = random.below(2) == 0 ? 1 : -1;
    // Both sides share it, which keeps their distance as steady as integers allow.
    const double dither = std::ldexp(static_cast<double>(random.next() >> 40), -24);
    for (const int player : {0, 1}) {
      const double exact = state.values[i] + (player == 0 ? sign : -sign) * c;
      const double given = parameter.is_integer ? std::floor(exact + dither) : exact;
      trial.values[player].push_back(std::clamp(given, parameter.lowest, parameter.highest));
    }
    trial.first_is_plus.push_back(sign > 0);
    trial.steps.push_back(sign * a / c);
  }
  return trial;
}

void learn_from_trial(std::span<const Parameter> parameters, const SpsaTrial& trial,
                      int half_points, SpsaState& state) {
  const int net_wins = half_points - 2;
  for (size_t i = 0; i < parameters.size(); ++i) {
    state.values[i] = std::clamp(state.values[i] + net_wins * trial.steps[i], parameters[i].lowest,
                                 parameters[i].highest);
    ++state.plus_pairs[i][trial.first_is_plus[i] ? half_points : 4 - half_points];
  }
}

Tuner::Tuner(TunerSettings settings, const Openings& openings, Warn warn)
    : settings_(std::move(settings)), openings_(openings), warn_(std::move(warn)) {
  progress_.spsa = spsa_start(settings_.parameters);
  sample_course();
  load();
  save();  // Finds an unwritable path before any game is played.
}

std::optional<GameOrder> Tuner::next_game() {
  if (return_game_) return std::exchange(return_game_, std::nullopt);
  const uint64_t earlier = progress_.pairs + open_.size();
  if (is_enough(earlier) || open_.size() >= settings_.most_open_pairs || seconds_left() <= 0) {
    return std::nullopt;
  }
  const uint64_t number = progress_.trials++;
  if (openings_.is_repeat(number) && !std::exchange(has_repeated_, true))
    warn_("the openings are used up, and come round again; --random-plies makes more");
  Random random(mix_bits(settings_.seed) + number);
  SpsaTrial trial =
      draw_trial(settings_.parameters, settings_.schedule, progress_.spsa, earlier + 1, random);
  GameOrder order{2 * number, openings_.at(number), {0, 1}};
  order.variations = std::make_shared<const std::array<Variation, 2>>(std::array{
      settings_.variation_for(trial.values[0]), settings_.variation_for(trial.values[1])});
  open_.emplace(number, OpenPair{std::move(trial)});
  return_game_ = GameOrder{order.number + 1, order.opening, {1, 0}, order.variations};
  return order;
}

void Tuner::finish(PlayedGame game) {
  nodes_ += game.nodes;
  if (is_forfeit(game.ending)) {
    ++progress_.forfeits;
    warn_("a player forfeits game " + std::to_string(game.number + 1) + ": " + game.fault);
  }
  OpenPair& pair = open_.at(game.number / 2);
  pair.half_points += half_points(game.result, Side(game.number % 2));
  if (++pair.games < 2) return;
  learn_from_trial(settings_.parameters, pair.trial, pair.half_points, progress_.spsa);
  open_.erase(game.number / 2);
  if (++progress_.pairs % progress_.stride == 0) sample_course();
}

bool Tuner::keep_going() {
  constexpr double kSecondsBetweenSaves = 1;
  if (timer_.beats(kSecondsBetweenSaves)) {
    save();
    settings_.show_progress(progress_);
  }
  return true;
}

void Tuner::load() {
  StoredTune stored(progress_);
  if (settings_.state && settings_.state->load(stored.rows())) progress_ = stored.progress();
}

void Tuner::save() const {
  if (settings_.state) settings_.state->save(StoredTune(progress_).rows());
}

// A full course drops every other sample, so that its size is bounded.
void Tuner::sample_course() {
  std::vector<double>& course = progress_.course;
  const std::vector<double>& values = progress_.spsa.values;
  const size_t width = values.size();
  if (course.size() == TuneProgress::kMostSamples * width) {
    for (size_t sample = 1; sample < TuneProgress::kMostSamples / 2; ++sample)
      std::copy_n(&course[2 * sample * width], width, &course[sample * width]);
    course.resize(course.size() / 2);
    progress_.stride *= 2;
  }
  course.insert(course.end(), values.begin(), values.end());
}

}  // namespace foxhound
