#pragma once

#include <functional>
#include <span>

namespace foxhound::cli {

// All of `foxhound`, given the words after its name. Returns the exit status.
int run_program(std::span<const char* const> words);

// Returns the status that `work` does, or reports its exception.
int run_reporting_errors(const std::function<int()>& work);

}  // namespace foxhound::cli
