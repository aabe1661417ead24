// Simultaneous perturbation stochastic approximation, with OpenBench's gains. Any number of trials
// may be open at once.
#pragma once

#include <array>
#include <limits>
#include <unordered_map>

#include "book/io/state_file.hpp"
#include "engine/core/random.hpp"
#include "engine/core/stopwatch.hpp"
#include "tools/play/games/game_loop.hpp"
#include "tools/play/games/openings.hpp"
#include "tools/play/match/statistics.hpp"
#include "tools/play/tune/parameter_list.hpp"

namespace foxhound {

struct SpsaSchedule {
  uint64_t iterations = 0;  // Zero keeps c_end and r_end throughout.
  double alpha = 0.602;
  double gamma = 0.101;
  double a_ratio = 0.1;  // A, as a share of the iterations.
};

// One pair of games between two perturbations of the values. Each vector is by parameter.
struct SpsaTrial {
  std::array<std::vector<double>, 2> values;  // By player.
  std::vector<bool> first_is_plus;
  std::vector<double> steps;  // What each net win of the first player adds.
};

struct SpsaState {
  std::vector<double> values;
  std::vector<Pentanomial> plus_pairs;  // How each parameter's + side has fared.
};

SpsaState spsa_start(std::span<const Parameter> parameters);

// `iteration` counts from one.
SpsaTrial draw_trial(std::span<const Parameter> parameters, const SpsaSchedule& schedule,
                     const SpsaState& state, uint64_t iteration, Random& random);

// The first player earned `half_points`, from 0 to 4.
void learn_from_trial(std::span<const Parameter> parameters, const SpsaTrial& trial,
                      int half_points, SpsaState& state);

// All that a tune has found, which is also what it resumes from.
struct TuneProgress {
  static constexpr size_t kMostSamples = 128;

  SpsaState spsa;
  uint64_t pairs = 0;   // Finished.
  uint64_t trials = 0;  // Started, with those that a kill cut short.
  uint64_t forfeits = 0;
  uint64_t stride = 1;         // Pairs between samples.
  std::vector<double> course;  // Sample by sample from the start, each with every value.
};

struct TunerSettings {
  std::vector<Parameter> parameters;
  SpsaSchedule schedule;
  uint64_t seed = 1;
  double seconds = std::numeric_limits<double>::infinity();  // No pair starts after this.
  size_t most_open_pairs = std::numeric_limits<size_t>::max();
  // What a player is told, given a value for each parameter.
  std::function<Variation(std::span<const double>)> variation_for;
  std::optional<StateFile> state;
  std::function<void(const TuneProgress&)> show_progress = [](const TuneProgress&) {};
};

// Pairs of games between players 0 and 1. Each pair perturbs the values as they stand when it
// starts, and moves them when it ends. No game is abandoned, as those would be the long ones.
class Tuner final : public Organiser {
 public:
  // Resumes from the state file. It and the other functions throw InputError for a file's fault.
  Tuner(TunerSettings settings, const Openings& openings, Warn warn);

  std::optional<GameOrder> next_game() override;
  void finish(PlayedGame game) override;
  bool keep_going() override;
  double seconds_left() const override { return settings_.seconds - timer_.seconds(); }

  void save() const;

  bool is_complete() const { return is_enough(progress_.pairs); }
  const TuneProgress& progress() const { return progress_; }
  // Of this run's games.
  uint64_t nodes() const { return nodes_; }

 private:
  struct OpenPair {
    SpsaTrial trial;
    int games = 0;
    int half_points = 0;
  };

  bool is_enough(uint64_t pairs) const {
    return settings_.schedule.iterations != 0 && pairs >= settings_.schedule.iterations;
  }
  void load();
  void sample_course();

  TunerSettings settings_;
  const Openings& openings_;
  Warn warn_;
  RunTimer timer_;
  TuneProgress progress_;
  std::unordered_map<uint64_t, OpenPair> open_;  // By trial.
  std::optional<GameOrder> return_game_;
  uint64_t nodes_ = 0;
  bool has_repeated_ = false;
};

}  // namespace foxhound
