// Gives a net a new policy, from games that it plays meanwhile.
#pragma once

#include <functional>
#include <string>

#include "tools/play/policy/learner.hpp"

namespace foxhound {

struct PolicyTraining {
  std::string eval_file;
  std::string output;
  PolicyGames games;
  std::function<void(uint64_t games_learnt)> show_progress;
};

struct PolicyReport {
  uint64_t examples = 0;
  PolicyScore last_round;
};

// Throws InputError.
PolicyReport train_policy(const PolicyTraining& training);

}  // namespace foxhound
