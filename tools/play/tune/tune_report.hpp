// What a tune shows of its parameters.
#pragma once

#include "tools/play/tune/tuner.hpp"

namespace foxhound {

struct TuneReport {
  std::vector<Parameter> parameters;  // As they started.
  TuneProgress progress;
  bool used_gpu = false;
  uint64_t nodes = 0;
  double seconds = 0;

  std::string text() const;
  std::string json() const;
  // The parameter list, with the values as they stand.
  std::string tuned_list() const;
  // An SVG picture, with a panel for each value's course.
  std::string plot() const;
};

}  // namespace foxhound
