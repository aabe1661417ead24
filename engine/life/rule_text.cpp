#include "engine/core/text.hpp"
#include "engine/life/pattern.hpp"

namespace foxhound::life {
namespace {

[[noreturn]] void refuse_rule(std::string_view text, const std::string& why) {
  throw InputError("the rule " + in_quotes(text) + " " + why);
}

Rule parse_counts(std::string_view text) {
  for (const char* name : {"Life", "Conway", "LifeHistory"}) {
    if (equals_ignoring_case(text, name)) return {};
  }
  if (equals_ignoring_case(text, "HighLife")) return parse_counts("B36/S23");
  Rule rule{0, 0};
  // Without letters, survival comes first.
  uint32_t* counts = &rule.survives;
  int marks = 0;
  for (const char letter : text) {
    if (letter >= '0' && letter <= '8') {
      *counts |= 1U << (letter - '0');
    } else if (letter == '/' && marks++ == 0) {
      counts = counts == &rule.born ? &rule.survives : &rule.born;
    } else if (to_lower(letter) == 'b' || to_lower(letter) == 's') {
      counts = to_lower(letter) == 'b' ? &rule.born : &rule.survives;
    } else {
      refuse_rule(text, "is not a B/S rule of two states and eight neighbours, such as B3/S23");
    }
  }
  if (text.find_first_of("/bB") == std::string_view::npos) refuse_rule(text, "is not like B3/S23");
  if ((rule.born & 1) != 0) refuse_rule(text, "has B0, which would fill all empty space");
  return rule;
}

std::string count_digits(uint32_t counts) {
  std::string digits;
  for (; counts != 0; counts &= counts - 1) digits += static_cast<char>('0' + lowest_bit(counts));
  return digits;
}

}  // namespace

World parse_world(std::string_view text) {
  const size_t colon = text.find(':');
  World world{parse_counts(trim(text.substr(0, colon)))};
  if (colon == std::string_view::npos) return world;
  const std::string_view grid = trim(text.substr(colon + 1));
  const char kind = grid.empty() ? ' ' : to_lower(grid.front());
  const auto side = [&](std::string_view number) {
    const bool is_plain = number.find_first_of("+-") == std::string_view::npos;
    const int64_t cells = is_plain ? parse_integer(trim(number)).value_or(-1) : -1;
    if (cells < 0 || cells > kLongestSide) refuse_rule(text, "needs plain sides from 0 to 2^24");
    return cells;
  };
  if (kind != 't' && kind != 'p')
    refuse_rule(text, "names a grid that is not a torus (:T) or a plane (:P)");
  const std::string_view sides = grid.substr(1);
  const size_t comma = sides.find(',');
  return {world.rule, side(sides.substr(0, comma)), side(sides.substr(comma + 1)), kind == 't'};
}

std::string world_text(const World& world) {
  std::string text = "B" + count_digits(world.rule.born) + "/S" + count_digits(world.rule.survives);
  if (world.width == 0 && world.height == 0) return text;
  return text + (world.is_torus ? ":T" : ":P") + std::to_string(world.width) + "," +
         std::to_string(world.height);
}

}  // namespace foxhound::life
