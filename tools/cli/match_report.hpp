#pragma once

#include <optional>

#include "tools/cli/arguments.hpp"
#include "tools/cli/summary.hpp"
#include "tools/play/match/statistics.hpp"

namespace foxhound::cli {

// From --sprt, --alpha, --beta and --sprt-model. Throws InputError.
std::optional<Sprt> chosen_sprt(const Arguments& arguments);
// From --pentanomial. Throws InputError.
Pentanomial chosen_pentanomial(const Arguments& arguments);

void add_statistics(Summary& summary, const Pentanomial& pairs, const std::optional<Sprt>& sprt);
std::string describe_standing(const Pentanomial& pairs, const std::optional<Sprt>& sprt);

}  // namespace foxhound::cli
