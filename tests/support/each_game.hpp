// A suite derived from EachGame runs once for every affordable game of the catalog.
#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <string>
#include <vector>

#include "eval/registry/catalog.hpp"
#include "tests/support/sanitized.hpp"

namespace foxhound::testing {

class EachGame : public ::testing::TestWithParam<std::string> {
 public:
  static std::vector<std::string> names() {
    std::vector<std::string> names;
    for (const GameModule* game : affordable_games()) names.emplace_back(game->rules().name());
    return names;
  }

  static std::vector<std::string> searched_names() {
    std::vector<std::string> searched = names();
    std::erase_if(searched,
                  [](auto& name) { return find_game(name).search_style().is_monte_carlo; });
    return searched;
  }

  static std::string label(const ::testing::TestParamInfo<std::string>& info) {
    std::string name = info.param;
    std::ranges::replace(name, '-', '_');
    return name;
  }

 protected:
  static const GameModule& game() { return find_game(GetParam()); }
  static const Rules& rules() { return game().rules(); }
};

}  // namespace foxhound::testing

#define RUN_FOR_EACH_GAME(Suite) \
  INSTANTIATE_TEST_SUITE_P(Games, Suite, ::testing::ValuesIn(Suite::names()), Suite::label)

// Only the games that alpha-beta searches.
#define RUN_FOR_EACH_SEARCHED_GAME(Suite) \
  INSTANTIATE_TEST_SUITE_P(Games, Suite, ::testing::ValuesIn(Suite::searched_names()), Suite::label)
