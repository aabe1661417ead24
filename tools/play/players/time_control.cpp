#include "tools/play/players/time_control.hpp"

#include <cmath>

#include "engine/core/input_error.hpp"
#include "engine/core/text.hpp"

namespace foxhound {
namespace {

// Not a number unless the text is one without a sign.
double parse_amount(std::string_view text) {
  const double amount = parse_real(text).value_or(-1);
  return amount >= 0 && !text.starts_with('+') ? amount : std::nan("");
}

// Removes and returns the text before `mark`. Nothing if there is no mark.
std::optional<std::string_view> take_before(std::string_view& text, char mark) {
  const size_t place = text.find(mark);
  if (place == std::string_view::npos) return std::nullopt;
  const std::string_view start = trim(text.substr(0, place));
  text = trim(text.substr(place + 1));
  return start;
}

}  // namespace

std::optional<Milliseconds> parse_duration(std::string_view text) {
  constexpr double kMostSeconds = 1e6;
  if (text.ends_with('s')) text.remove_suffix(1);
  const double minutes = parse_amount(take_before(text, ':').value_or("0"));
  const double seconds = 60 * minutes + parse_amount(text);
  if (!(seconds <= kMostSeconds)) return std::nullopt;
  return Milliseconds(std::llround(seconds * 1000));
}

std::string format_seconds(Milliseconds time) {
  std::string text = std::to_string(time.count() / 1000) + "." +
                     std::to_string(1000 + time.count() % 1000).substr(1);
  text.erase(text.find_last_not_of('0') + 1);
  if (text.ends_with('.')) text.pop_back();
  return text;
}

std::optional<TimeControl> TimeControl::parse(std::string_view text) {
  std::string_view rest = trim(text);
  if (equals_ignoring_case(rest, "inf") || equals_ignoring_case(rest, "infinite"))
    return std::nullopt;
  const std::string_view period = take_before(rest, '/').value_or("inf");
  const int64_t moves = period == "inf" ? 0 : parse_integer(period).value_or(0);
  const bool is_hourglass = rest.starts_with("hg");
  if (is_hourglass) rest.remove_prefix(2);
  const std::optional<std::string_view> before_increment = take_before(rest, '+');
  const auto base = parse_duration(before_increment.value_or(rest));
  const auto increment = parse_duration(before_increment ? rest : "0");
  if (!base || !increment || (*base + *increment).count() == 0 || (period != "inf" && moves <= 0)) {
    throw InputError(in_quotes(text) + " is not a time control such as 10+0.1, 40/2:30 or inf");
  }
  return TimeControl{*base, *increment, moves, is_hourglass};
}

std::string TimeControl::text() const {
  return (moves == 0 ? "" : std::to_string(moves) + "/") + (is_hourglass ? "*" : "") +
         format_seconds(base) + (increment.count() == 0 ? "" : "+" + format_seconds(increment));
}

GameClock::GameClock(const TimeControl& control)
    : control_(control), left_(control.base.count() > 0 ? control.base : control.increment) {}

void GameClock::charge_move(Clock::duration spent) {
  left_ = greater(left_ - spent, Clock::duration::zero()) + control_.increment;
  if (moves_to_go() == 1) left_ += control_.base;
  ++moves_made_;
}

void GameClock::wait_for_move(Clock::duration spent) {
  if (control_.is_hourglass) left_ += spent;
}

}  // namespace foxhound
