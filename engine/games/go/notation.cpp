#include "engine/games/go/notation.hpp"

#include "engine/core/text.hpp"

namespace foxhound::go {
namespace {

constexpr std::string_view kColumnLetters = "ABCDEFGHJKLMNOPQRST";

std::vector<int> listed_points(Stones set) {
  std::vector<int> points;
  while (set.any()) points.push_back(take_first_point(set));
  return points;
}

}  // namespace

std::optional<int> parse_point(std::string_view text, int size) {
  if (equals_ignoring_case(text, "pass")) return kPassPoint;
  if (text.size() < 2 || text[1] < '0' || text[1] > '9') return std::nullopt;
  const int64_t row = parse_integer(text.substr(1)).value_or(0);
  for (int x = 0; x < size && row >= 1 && row <= size; ++x) {
    if (to_lower(kColumnLetters[x]) == to_lower(text[0]))
      return point_at(x, static_cast<int>(row) - 1);
  }
  return std::nullopt;
}

std::string point_name(int point) {
  if (point == kPassPoint) return "pass";
  return kColumnLetters[x_of(point)] + std::to_string(y_of(point) + 1);
}

Move parse_legal_move(const Position& position, std::string_view text) {
  const int last = position.size() - 1;
  const std::optional<int> point = parse_point(text, position.size());
  if (!point) {
    throw InputError(in_quotes(text) + " is not `pass` or a point from A1 to " +
                     point_name(point_at(last, last)));
  }
  if (position.is_legal(move_to(*point))) return move_to(*point);
  const Goban<Stones> goban = position.goban();
  throw InputError(in_quotes(text) + " is illegal: " +
                   (position.passes() == 2          ? "two passes have ended the game"
                    : !holds(goban.empty(), *point) ? "the point is taken"
                    : goban.ko == *point            ? "it retakes a ko at once"
                                                    : "it is suicide"));
}

Position position_after(int size, std::string_view moves) {
  Position position(size);
  for (const std::string_view word : split_words(moves.substr(0, moves.find(';'))))
    position.play(parse_legal_move(position, word));
  return position;
}

// Any part of a legal position is legal, so its stones can be laid in any order.
std::string moves_leading_to(const Position& position) {
  const Side last_placer = position.passes() == 1 ? position.side() : ~position.side();
  std::vector<int> stones[] = {listed_points(position.stones_of(kBlack)),
                               listed_points(position.stones_of(kWhite))};
  std::vector<int>& placed_last = stones[index(last_placer)];
  if (std::erase(placed_last, position.last_point()) > 0)
    placed_last.push_back(position.last_point());
  // The last stone captures this one.
  if (const int ko = position.goban().ko; ko != kNoPoint) stones[index(~last_placer)].push_back(ko);

  const size_t extra = last_placer == kBlack ? 1 : 0;
  const size_t black_turns = greater(stones[0].size(), stones[1].size() + extra);
  std::vector<int> points(2 * black_turns - extra, kPassPoint);
  for (size_t side = 0; side < 2; ++side) {
    const size_t skipped = black_turns - side * extra - stones[side].size();
    for (size_t i = 0; i < stones[side].size(); ++i)
      points[2 * (skipped + i) + side] = stones[side][i];
  }
  points.insert(points.end(), position.passes(), kPassPoint);
  std::string text;
  for (const int point : points) {
    if (!text.empty()) text += ' ';
    text += point_name(point);
  }
  return text;
}

std::string diagram_of(const Position& position) {
  std::string diagram;
  for (int y = position.size() - 1; y >= 0; --y) {
    diagram += (y < 9 ? " " : "") + std::to_string(y + 1);
    for (int x = 0; x < position.size(); ++x) {
      const auto has = [&](Side side) { return holds(position.stones_of(side), point_at(x, y)); };
      diagram += has(kBlack) ? " X" : has(kWhite) ? " O" : " .";
    }
    diagram += '\n';
  }
  diagram += "  ";
  for (const char letter : kColumnLetters.substr(0, position.size())) diagram += {' ', letter};
  return diagram + '\n';
}

std::string score_text(const Position& position) {
  const int halves = position.lead_halves();
  if (halves == 0) return "0";
  return ((halves > 0) == (position.side() == kBlack) ? "B+" : "W+") +
         std::to_string(magnitude(halves) / 2) + (halves % 2 != 0 ? ".5" : "");
}

}  // namespace foxhound::go
