// The report for people: one HTML file, with no script, that asks for no other.
#pragma once

#include "protocol/service/review/player_totals.hpp"

namespace foxhound {

std::string html_beginning();
std::string review_html(const ReviewedGame& game);
std::string html_error(const std::string& message);
std::string html_ending(const PlayerTotals& totals);

}  // namespace foxhound
