// Trains a net's policy on games that it plays meanwhile.
#pragma once

#include <functional>
#include <string>

#include "tools/play/policy/learner.hpp"

namespace foxhound {

struct PolicyTraining {
  std::string eval_file;
  std::string book_file;
  std::string output;
  PolicyGames games;
  std::function<void(uint64_t games_learnt)> show_progress;
};

struct PolicyReport {
  uint64_t examples = 0;
  PolicyScore last_round;  // Before any of it was learnt from.
};

// Throws InputError.
PolicyReport train_policy(const PolicyTraining& training);

}  // namespace foxhound
