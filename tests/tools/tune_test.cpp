#include <gtest/gtest.h>

#include <cmath>

#include "eval/registry/catalog.hpp"
#include "tests/support/refusal.hpp"
#include "tests/support/scratch_folder.hpp"
#include "tools/play/tune/tuner.hpp"

namespace foxhound {
namespace {

class TuneTest : public ::testing::Test {
 protected:
  using Objective = std::function<double(const std::vector<double>&)>;

  std::vector<Parameter> list(const std::string& text) const {
    folder_.write("list", text);
    return read_parameter_list(LineReader(folder_.path("list")));
  }

  TunerSettings settings(const std::string& text, uint64_t pairs) const {
    TunerSettings made;
    made.parameters = list(text);
    made.schedule.iterations = pairs;
    made.variation_for = [](std::span<const double> values) {
      Variation variation;
      for (const double value : values) variation.options.emplace_back("", std::to_string(value));
      return variation;
    };
    return made;
  }

  // Keeps `width` games open, and ends them in a random order, by the Elo that `elo_of` gives.
  static TuneProgress simulate(Tuner& tuner, const Objective& elo_of, size_t width) {
    Random random(7);
    std::vector<GameOrder> open;
    while (true) {
      while (open.size() < width) {
        const std::optional<GameOrder> order = tuner.next_game();
        if (!order) break;
        open.push_back(*order);
      }
      if (open.empty()) return tuner.progress();
      std::swap(open[random.below(open.size())], open.back());
      const auto strength = [&](int side) {
        std::vector<double> values;
        for (const auto& option : (*open.back().variations)[open.back().players[side]].options)
          values.push_back(std::stod(option.second));
        return elo_of(values);
      };
      const double score = 1 / (1 + std::pow(10, (strength(1) - strength(0)) / 400));
      const auto earns = [&] { return random.below(1'000'000) < 1e6 * score ? 1 : 0; };
      PlayedGame game;
      game.number = open.back().number;
      game.result = GameResult(earns() + earns());
      open.pop_back();
      tuner.finish(game);
    }
  }

  ScratchFolder folder_;
  Openings openings_{find_game("chess").rules(), {}, 1, 1};
  Warn warn_ = [](std::string_view) {};
};

TEST_F(TuneTest, GainsFollowOpenBenchsFormulas) {
  const std::vector<Parameter> parameters = list("x, float, 50, 0, 100, 4, 0.002");
  const double c = 4 * std::pow(1000, 0.101);
  const double a = 0.002 * 4 * 4 * std::pow(100 + 1000, 0.602);
  Random random(1);
  for (const int k : {1, 37, 1000}) {
    SpsaState state = spsa_start(parameters);
    const SpsaTrial trial = draw_trial(parameters, {.iterations = 1000}, state, k, random);
    const double c_k = c / std::pow(k, 0.101);
    const double r_k = a / std::pow(100 + k, 0.602) / (c_k * c_k);
    const double flip = trial.first_is_plus[0] ? 1 : -1;
    EXPECT_NEAR(trial.values[0][0], 50 + flip * c_k, 1e-9);
    EXPECT_NEAR(trial.values[1][0], 50 - flip * c_k, 1e-9);
    learn_from_trial(parameters, trial, 4, state);
    EXPECT_NEAR(state.values[0], 50 + r_k * c_k * 2 * flip, 1e-9);
  }
}

TEST_F(TuneTest, IntegersAreRoundedWithoutBiasAndClamped) {
  const std::vector<Parameter> parameters = list("x,int,5.25,0,9,1,0\ny,int,9,0,9,0.1,0");
  Random random(2);
  double sum = 0;
  for (int k = 1; k <= 4000; ++k) {
    const SpsaTrial trial = draw_trial(parameters, {}, spsa_start(parameters), k, random);
    ASSERT_EQ(trial.values[0][0], std::floor(trial.values[0][0]));
    ASSERT_EQ(std::abs(trial.values[0][0] - trial.values[1][0]), 2);
    ASSERT_EQ(std::max(trial.values[0][1], trial.values[1][1]), 9);
    sum += trial.values[0][0] + trial.values[1][0];
  }
  EXPECT_NEAR(sum / 8000, 5.25, 0.03);
}

TEST_F(TuneTest, ConvergesWithFewOrThousandsOfGamesOpen) {
  const Objective hill = [](const std::vector<double>& x) {
    return -std::pow((x[0] - 120) / 10, 2) - std::pow((x[1] - 0.3) / 0.1, 2) + 10 * x[2];
  };
  for (const size_t width : {2, 4000}) {
    Tuner tuner(settings("a, int, 60, 0, 300, 15, 0.004\nb, float, 0.9, -1, 2, 0.15, 0.004\n"
                         "c, int, 2, 0, 6, 1, 0.004",
                         20'000),
                openings_, warn_);
    const TuneProgress end = simulate(tuner, hill, width);
    EXPECT_EQ(end.pairs, 20'000);
    EXPECT_NEAR(end.spsa.values[0], 120, 15);
    EXPECT_NEAR(end.spsa.values[1], 0.3, 0.15);
    EXPECT_NEAR(end.spsa.values[2], 6, 0.5);
    EXPECT_EQ(end.course.size(), 3 * (end.pairs / end.stride + 1));
    EXPECT_EQ(end.course.front(), 60);
  }
}

TEST_F(TuneTest, AFactorialMatchMeasuresEachSwitch) {
  Tuner tuner(settings("a,int,0.5,0,1,0.5,0\nb,int,0.5,0,1,0.5,0\nc,int,0.5,0,1,0.5,0", 8000),
              openings_, warn_);
  const TuneProgress end = simulate(
      tuner, [](const std::vector<double>& on) { return 30 * on[0] - 15 * on[2]; }, 500);
  const double truth[] = {30, 0, -15};
  for (size_t i = 0; i < 3; ++i) {
    const Estimate elo = estimate_strength(end.spsa.plus_pairs[i]).elo;
    EXPECT_NEAR(elo.value, truth[i], 1.5 * elo.error);
    EXPECT_LT(elo.error, 4.5);
    EXPECT_EQ(end.spsa.values[i], 0.5);
  }
}

TEST_F(TuneTest, ListsAreReadAsPeopleSaveThem) {
  const std::string clean = "Move Overhead, int, 10, 0, 100, 2.5, 0.002\n";
  for (const std::string text :
       {"\xEF\xBB\xBFMove Overhead,int,10.0,0.0,100.0,2.50,2e-3\r\n\r\n",
        "name;type;value;min;max;c_end;r_end\n\"Move Overhead\";INT;10;0;100;2.5;0.002;;\n;;;;;;\n",
        "# Time\nMove Overhead\tint\t+10\t0\t100\t2.5\t0.002 # milliseconds"}) {
    EXPECT_EQ(format_parameter_list(list(text)), clean);
  }
}

TEST_F(TuneTest, BadListsNameTheCause) {
  const std::pair<std::string, std::string> faults[] = {
      {"", "no parameters"},
      {"x, int, 1, 0, 2, 1", "line 1: it has 6 fields"},
      {"x, bool, 1, 0, 2, 1, 0", "'bool'"},
      {"x, int, nan, 0, 2, 1, 0", "'nan'"},
      {"x, int, 3, 0, 2, 1, 0", "outside its range 0 to 2"},
      {"x, int, 1, 2, 0, 1, 0", "empty range"},
      {"x, int, 1, 0, 2.5, 1, 0", "is an int"},
      {"x, int, 1, 0, 2, 0, 0", "c_end"},
      {"x, int, 1, 0, 2, 1, -1", "r_end"},
      {"x, int, 1, 0, 2, 1, 0\nX, int, 1, 0, 2, 1, 0", "line 2: 'X' is listed twice"},
  };
  for (const auto& fault : faults)
    EXPECT_TRUE(testing::is_refused(fault.second, [&] { list(fault.first); }));
}

}  // namespace
}  // namespace foxhound
