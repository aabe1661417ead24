#include "book/sgf/sgf.hpp"

#include <algorithm>
#include <cmath>

#include "book/io/plain_text.hpp"
#include "engine/core/input_error.hpp"
#include "engine/core/text.hpp"
#include "engine/games/go/notation.hpp"

namespace foxhound {
namespace {

struct SgfProperty {
  std::string name;
  std::string_view value;
};

using SgfNode = std::vector<SgfProperty>;

// The main line is all that comes before the first closing bracket, so nesting costs nothing.
class SgfNodes {
 public:
  explicit SgfNodes(std::string_view text) : text_(text) {
    for (; !is_at_game(); text_.remove_prefix(1)) {
      if (text_.empty()) throw InputError("it holds no SGF game, which starts with `(;`");
    }
    text_.remove_prefix(text_.find(';'));
  }

  std::optional<SgfNode> next() {
    if (text_.starts_with(')')) return std::nullopt;
    text_.remove_prefix(1);
    SgfNode node;
    std::string name;
    for (bool has_value = false; !text_.starts_with(';') && !text_.starts_with(')');) {
      if (text_.empty()) throw InputError("it is cut short");
      const char letter = text_.front();
      text_.remove_prefix(1);
      if (letter == '[') {
        node.push_back({name, take_value()});
        has_value = true;
      } else if (letter >= 'A' && letter <= 'Z') {
        if (std::exchange(has_value, false)) name.clear();
        if (name.size() < kLongestName) name += letter;
      } else if (!is_space(letter) && letter != '(' && (letter < 'a' || letter > 'z')) {
        throw InputError("unexpected " + in_quotes({&letter, 1}) + " between properties");
      }
    }
    return node;
  }

 private:
  static constexpr size_t kLongestName = 8;

  bool is_at_game() const {
    if (!text_.starts_with('(')) return false;
    const size_t next = text_.find_first_not_of(" \t\n", 1);
    return next != std::string_view::npos && text_[next] == ';';
  }

  std::string_view take_value() {
    size_t end = 0;
    while (end < text_.size() && text_[end] != ']') end += text_[end] == '\\' ? 2 : 1;
    if (end >= text_.size()) throw InputError("it is cut short inside a value");
    const std::string_view value = text_.substr(0, end);
    text_.remove_prefix(end + 1);
    return trim(value);
  }

  std::string_view text_;
};

[[noreturn]] void refuse_property(const SgfProperty& property, const std::string& why) {
  throw InputError(in_quotes(property.name + "[" + std::string(property.value) + "]") + " " + why);
}

int sgf_point(const SgfProperty& property, std::string_view text, int size) {
  if (text.size() != 2 || lesser(text[0], text[1]) < 'a' || greater(text[0], text[1]) >= 'a' + size)
    refuse_property(property, "is not on the board");
  return go::point_at(text[0] - 'a', size - 1 - (text[1] - 'a'));
}

// One point, or a rectangle such as `aa:cd`.
go::Stones sgf_points(const SgfProperty& property, int size) {
  const size_t colon = property.value.find(':');
  const int one = sgf_point(property, property.value.substr(0, colon), size);
  const int other = sgf_point(property, property.value.substr(colon + 1), size);
  const auto [left, right] = std::minmax({go::x_of(one), go::x_of(other)});
  const auto [low, high] = std::minmax({go::y_of(one), go::y_of(other)});
  const uint32_t row = (2U << right) - (1U << left);
  return go::Stones::by_rows(
      [row, first = low, last = high](int y) { return y >= first && y <= last ? row : 0; });
}

// Chinese servers count komi in stones, each worth two points, and Fox writes hundredths: 3.75, 375
// and 750 all mean 7.5.
std::optional<int> sgf_komi_halves(std::string text) {
  std::ranges::replace(text, ',', '.');
  const int64_t whole = parse_integer(text).value_or(0);
  if (whole >= 200 && whole <= 1000 && whole % 25 == 0)
    return static_cast<int>(whole < 400 ? whole / 25 : whole / 50);
  for (const int hundredths : {225, 275, 325, 375}) {
    if (text == std::to_string(hundredths).insert(1, ".")) return hundredths / 25;
  }
  return parse_komi_halves(text);
}

go::Position empty_board_of(const SgfNode& root, int komi_halves) {
  int size = go::kLargestSize;
  for (const SgfProperty& property : root) {
    if (property.name == "GM" && property.value != "1") refuse_property(property, "is not Go");
    if (property.name == "SZ") {
      const size_t colon = property.value.find(':');
      const int64_t width = parse_integer(property.value.substr(0, colon)).value_or(0);
      if (width < 2 || width > go::kLargestSize ||
          parse_integer(property.value.substr(colon + 1)) != width)
        refuse_property(property, "is not a square board from 2 to 19");
      size = static_cast<int>(width);
    }
    if (property.name == "KM" && !property.value.empty()) {
      const std::optional<int> halves = sgf_komi_halves(std::string(property.value));
      if (!halves) refuse_property(property, "is not a komi");
      komi_halves = *halves;
    }
  }
  return go::Position(size).with_komi(komi_halves);
}

bool all_chains_breathe(const go::Goban<go::Stones>& goban) {
  const go::Stones beside_space = adjacent(goban.empty());
  return !(goban.ours - connected(goban.ours & beside_space, goban.ours)).any() &&
         !(goban.theirs - connected(goban.theirs & beside_space, goban.theirs)).any();
}

void set_up(const SgfNode& node, go::Position& position) {
  go::Stones stones[] = {position.stones_of(go::kBlack), position.stones_of(go::kWhite)};
  std::optional<Side> side;
  bool has_setup = false;
  for (const SgfProperty& property : node) {
    if (property.name == "PL")
      side = equals_ignoring_case(property.value, "w") || property.value == "2" ? go::kWhite
                                                                                : go::kBlack;
    if (property.name != "AB" && property.name != "AW" && property.name != "AE") continue;
    const go::Stones points = sgf_points(property, position.size());
    stones[0] = property.name == "AB" ? stones[0] | points : stones[0] - points;
    stones[1] = property.name == "AW" ? stones[1] | points : stones[1] - points;
    has_setup = true;
  }
  if (!has_setup && !side) return;
  const bool is_handicap = stones[0].any() && !stones[1].any();
  position = go::Position(position.size(), stones[0], stones[1],
                          side.value_or(is_handicap ? go::kWhite : position.side()))
                 .with_komi(position.komi_halves_for(go::kWhite));
  if (!all_chains_breathe(position.goban()))
    throw InputError("it sets up stones that have no liberty");
}

// In some charsets the second byte of a character may be a backslash or a bracket. Text that is
// UTF-8 stays, as files are often converted without their CA.
std::string in_declared_charset(std::string text) {
  if (is_utf8(text)) return text;
  const size_t at = text.find("CA[");
  if (at == std::string::npos) {
    for (size_t end = text.find("\\]", 1); end != std::string::npos;
         end = text.find("\\]", end + 1)) {
      if (!is_ascii({&text[end - 1], 1}))
        throw InputError(
            "its charset is unclear; name it as in CA[Shift_JIS], or save it as UTF-8");
    }
    return text;
  }
  std::string charset(trim(std::string_view(text).substr(at + 3, text.find(']', at) - at - 3)));
  // Programs use the Windows supersets, in which a backslash also stays one.
  constexpr std::pair<std::string_view, std::string_view> kSupersets[] = {
      {"Shift_JIS", "CP932"}, {"Shift-JIS", "CP932"}, {"SJIS", "CP932"},
      {"GB2312", "GB18030"},  {"EUC-KR", "CP949"},    {"", "CP1252"}};
  for (const auto& [declared, superset] : kSupersets) {
    if (equals_ignoring_case(charset, declared)) charset = superset;
  }
  return decoded(text, charset);
}

std::string whole_sgf_text(LineReader& lines) {
  constexpr size_t kLargestMib = 16;
  std::string text;
  while (const std::optional<std::string_view> line = lines.next()) {
    text.append(*line) += '\n';
    if (text.size() > kLargestMib << 20) throw InputError("it is larger than 16 MiB");
  }
  return in_declared_charset(std::move(text));
}

}  // namespace

std::optional<int> parse_komi_halves(std::string_view text) {
  const std::optional<double> komi = parse_real(text);
  if (!komi || std::abs(*komi) > 1000) return std::nullopt;
  return static_cast<int>(std::lround(2 * *komi));
}

std::vector<go::Position> read_sgf(LineReader& lines, int usual_komi_halves) {
  constexpr size_t kMostMoves = 10'000;
  const std::string text = whole_sgf_text(lines);
  SgfNodes nodes(text);
  std::vector<go::Position> positions;
  while (const std::optional<SgfNode> node = nodes.next()) {
    if (positions.empty()) positions.push_back(empty_board_of(*node, usual_komi_halves));
    set_up(*node, positions.back());
    for (const SgfProperty& property : *node) {
      if (property.name != "B" && property.name != "W") continue;
      if (positions.size() > kMostMoves) throw InputError("it has more than 10,000 moves");
      go::Position next =
          positions.back().resumed_by(property.name == "B" ? go::kBlack : go::kWhite);
      const bool passes = property.value.empty() || property.value == "tt";
      const int point = passes ? go::kPassPoint : sgf_point(property, property.value, next.size());
      try {
        next.play(go::parse_legal_move(next, go::point_name(point)));
      } catch (const InputError& error) {
        throw InputError("move " + std::to_string(positions.size()) + ": " + error.what());
      }
      positions.push_back(next);
    }
  }
  return positions;
}

}  // namespace foxhound
