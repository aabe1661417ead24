#include "book/pgn/pgn_lexer.hpp"

#include <algorithm>

#include "book/io/plain_text.hpp"
#include "engine/core/text.hpp"

namespace foxhound {
namespace {

using Kind = PgnToken::Kind;

constexpr size_t kNowhere = std::string_view::npos;
constexpr std::string_view kDigits = "0123456789";

bool is_name_letter(char letter) {
  const char lower = to_lower(letter);
  return (lower >= 'a' && lower <= 'z') || (letter >= '0' && letter <= '9') || letter == '_';
}

void skip_spaces(std::string_view& text) {
  while (!text.empty() && is_space(text.front())) text.remove_prefix(1);
}

bool take_sign(std::string_view& text, char sign) {
  skip_spaces(text);
  if (!text.starts_with(sign)) return false;
  text.remove_prefix(1);
  return true;
}

// Removes a tag up to its opening quote. Empty if there is no such thing.
std::string_view take_tag_name(std::string_view& text) {
  if (!take_sign(text, '[')) return {};
  skip_spaces(text);
  size_t length = 0;
  while (length < text.size() && (is_name_letter(text[length]) || text[length] == '-')) ++length;
  const std::string_view name = text.substr(0, length);
  text.remove_prefix(length);
  return take_sign(text, '"') ? name : std::string_view();
}

// Many programs do not escape quotes or backslashes, so only a quote before the bracket closes a
// value, and an escaped one does if the line ends there.
std::optional<std::string> take_tag_value(std::string_view& text) {
  std::string value;
  while (!text.empty()) {
    const bool is_escaped = text.starts_with("\\\"") || text.starts_with("\\\\");
    if (is_escaped) text.remove_prefix(1);
    const char letter = text.front();
    text.remove_prefix(1);
    std::string_view beyond = text;
    if (letter == '"' && take_sign(beyond, ']')) {
      skip_spaces(beyond);
      if (!is_escaped || beyond.empty()) {
        text = beyond;
        return is_escaped ? value + '\\' : value;
      }
    }
    value += letter;
  }
  return std::nullopt;
}

std::string_view without_move_number(std::string_view symbol) {
  if (symbol == "0000" || symbol.starts_with("0-0")) return symbol;
  const size_t digits = std::min(symbol.find_first_not_of(kDigits), symbol.size());
  if (symbol.substr(digits).find_first_of("-/:") == 0) return symbol;
  return symbol.substr(std::min(symbol.find_first_not_of('.', digits), symbol.size()));
}

// Removes one side's points, and returns them doubled.
std::optional<int> take_half_points(std::string_view& text) {
  constexpr std::pair<std::string_view, int> kScores[] = {
      {"1/2", 1}, {"0.5", 1}, {"0,5", 1}, {".5", 1}, {"=", 1}, {"1.0", 2}, {"1,0", 2},
      {"0.0", 0}, {"0,0", 0}, {"1", 2},   {"0", 0},  {"O", 0}, {"2", 4},   {"3", 6}};
  for (const auto& [spelling, half_points] : kScores) {
    if (!text.starts_with(spelling)) continue;
    text.remove_prefix(spelling.size());
    // Forfeits are written 1F-0F or 1-0ff.
    while (!text.empty() && to_lower(text.front()) == 'f') text.remove_prefix(1);
    return half_points;
  }
  return std::nullopt;
}

// Removes a pair of scores such as 1-0, 0,5 : 0,5 or 1-O. It leaves 0-0 and 1.0-0, which may
// castle.
std::string_view take_scores(std::string_view& text) {
  std::string_view rest = text;
  const std::optional<int> white = take_half_points(rest);
  if (!white || !(take_sign(rest, '-') || take_sign(rest, ':'))) return {};
  skip_spaces(rest);
  const std::optional<int> black = take_half_points(rest);
  if (!black || (!rest.empty() && (is_name_letter(rest[0]) || rest[0] == '-' || rest[0] == '/')))
    return {};
  const std::string_view written = text.substr(0, text.size() - rest.size());
  const bool has_no_points = *white + *black == 0;
  if (written == "1.0-0" || written == "1.0-O" ||
      (has_no_points && written.find_first_of(":.,fF") == kNowhere))
    return {};
  text = rest.substr(rest.starts_with('.') ? 1 : 0);
  if (*white == *black) return has_no_points ? "*" : "1/2-1/2";
  return *white > *black ? "1-0" : "0-1";
}

// As in `White resigns`.
bool tells_of_the_end(std::string_view word) {
  constexpr std::string_view kWords[] = {"white",     "black",     "resigns", "resigned", "wins",
                                         "won",       "draw",      "drawn",   "agreed",   "mate",
                                         "checkmate", "stalemate", "forfeit"};
  return std::ranges::any_of(kWords, [&](auto each) { return equals_ignoring_case(each, word); });
}

// Such as !?, +- or $14. N marks a novelty and D a diagram.
bool is_annotation(std::string_view symbol) {
  if (symbol.starts_with('$')) return symbol.find_first_not_of(kDigits, 1) == kNowhere;
  if (symbol == "N" || symbol == "D") return true;
  const auto last = std::find_if(symbol.rbegin(), symbol.rend(), is_name_letter);
  const std::string_view word(symbol.begin(), last.base());
  if (word.empty()) return !symbol.starts_with("--") && symbol != "@@@@";
  return word == "e.p" || word == "ep" || (word.size() > 2 && tells_of_the_end(word));
}

// Drops an evaluation such as +/- or ± that touches its move.
std::string_view without_evaluation(std::string_view symbol) {
  const auto last = std::find_if(symbol.rbegin(), symbol.rend(), is_name_letter);
  if (last == symbol.rend()) return symbol.substr(0, symbol.find_first_of("!?"));
  const bool ends_in_dot =
      symbol.find("e.p.") != kNowhere && *last == 'p' && last != symbol.rbegin();
  return {symbol.begin(), last.base() + (ends_in_dot ? 1 : 0)};
}

}  // namespace

bool starts_with_pgn_tag(std::string_view text) { return !take_tag_name(text).empty(); }

std::string_view pgn_result_named(std::string_view text) {
  constexpr std::pair<std::string_view, std::string_view> kOthers[] = {
      {"*", "*"},    {"1/2", "1/2-1/2"}, {"draw", "1/2-1/2"}, {"=", "1/2-1/2"},
      {"+-", "1-0"}, {"+/-", "1-0"},     {"+:-", "1-0"},      {"+--", "1-0"},
      {"-+", "0-1"}, {"-/+", "0-1"},     {"-:+", "0-1"},      {"--+", "0-1"}};
  for (const auto& [spelling, result] : kOthers) {
    if (equals_ignoring_case(text, spelling)) return result;
  }
  return take_scores(text);
}

PgnToken PgnLexer::next() {
  if (detail_ == PgnDetail::kMainLine) return find_token();
  keep_marks(std::exchange(marks_, {}));
  PgnToken found = find_token();
  found.notes = std::exchange(notes_, {});
  count_kept(sizeof(found) + found.text.size() + found.value.size());
  return found;
}

void PgnLexer::keep_comment(std::string_view text, bool continues_last) {
  if (detail_ == PgnDetail::kMainLine) return;
  count_kept(sizeof(PgnNote) + text.size());
  if (continues_last) {
    notes_.back().text.append("\n").append(text);
  } else {
    notes_.push_back({PgnNote::Kind::kComment, std::string(text)});
  }
}

void PgnLexer::keep_marks(std::string_view marks) {
  if (detail_ == PgnDetail::kMainLine) return;
  count_kept(sizeof(PgnNote) * marks.size());
  append_marks(notes_, marks);
}

void PgnLexer::count_kept(size_t bytes) {
  kept_bytes_ += bytes;
  if (kept_bytes_ <= kMostKeptMib << 20) return;
  throw InputError("the game at line " + std::to_string(line_number_) + " of " + lines_.name() +
                   " takes more than " + std::to_string(kMostKeptMib) + " MiB");
}

PgnToken PgnLexer::find_token() {
  for (;;) {
    skip_spaces(rest_);
    if (rest_.empty() && !beyond_plain_.empty()) {
      rest_ = std::exchange(beyond_plain_, {});
      line_is_plain_ = false;
    } else if (rest_.empty()) {
      if (!next_line()) return token(Kind::kEnd);
      if (rest_.starts_with('%') || rest_.starts_with('#')) rest_ = {};
    } else if (std::optional<PgnToken> found = take_token()) {
      return std::move(*found);
    }
  }
}

bool PgnLexer::next_line() {
  std::optional<std::string_view> line;
  if (lines_ahead_.empty()) {
    line = lines_.next();
  } else {
    line = line_ = std::move(lines_ahead_.front());
    lines_ahead_.pop_front();
  }
  line_number_ = lines_.line_number() - std::ssize(lines_ahead_);
  rest_ = line.value_or("");
  follows_blank_line_ = std::exchange(line_is_blank_, trim(rest_).empty());
  line_is_plain_ = false;
  return line.has_value();
}

PgnToken PgnLexer::token(Kind kind, std::string text) const {
  return {kind, std::move(text), {}, line_number_, follows_blank_line_};
}

std::optional<PgnToken> PgnLexer::take_token() {
  if (rest_.starts_with('[')) return take_bracket();
  if (take_sign(rest_, '{')) return take_comment();
  if (take_sign(rest_, '(')) return token(Kind::kOpen);
  if (take_sign(rest_, ')')) return token(Kind::kClose);
  if (take_sign(rest_, '}')) return token(Kind::kFault, "this } closes no comment");
  if (take_sign(rest_, ',')) return std::nullopt;
  if (!rest_.starts_with(';')) return take_symbol();
  keep_comment(std::exchange(rest_, {}).substr(1));
  return std::nullopt;
}

// Whether the next brace, if it is near, is a closing one.
bool PgnLexer::comment_closes_later() {
  constexpr size_t kFarthestBytes = 65'536;
  rest_ = line_ = std::string(rest_);
  std::string_view line = rest_;
  for (size_t ahead = 0, bytes = 0; bytes < kFarthestBytes; line = lines_ahead_[ahead++]) {
    if (const size_t brace = line.find_first_of("{}"); brace != kNowhere) return line[brace] == '}';
    bytes += line.size() + 1;
    if (ahead < lines_ahead_.size()) continue;
    const std::optional<std::string_view> next = lines_.next();
    if (!next) break;
    lines_ahead_.emplace_back(*next);
  }
  return false;
}

std::optional<PgnToken> PgnLexer::take_comment() {
  const int64_t first_line = line_number_;
  bool is_known_closed = false;
  keep_comment(rest_.substr(0, rest_.find('}')));
  while (rest_.find('}') == kNowhere) {
    bool has_ended = !next_line();
    // A missing brace must not swallow the games that follow.
    if (!has_ended && !is_known_closed && starts_with_pgn_tag(rest_) &&
        (follows_blank_line_ || rest_.starts_with("[Event "))) {
      is_known_closed = comment_closes_later();
      has_ended = !is_known_closed;
    }
    if (!has_ended) {
      keep_comment(rest_.substr(0, rest_.find('}')), true);
      continue;
    }
    PgnToken fault = token(Kind::kFault, "this comment has no closing }");
    fault.line = first_line;
    return fault;
  }
  rest_.remove_prefix(rest_.find('}') + 1);
  return std::nullopt;
}

std::optional<PgnToken> PgnLexer::take_bracket() {
  // A clock or a diagram mark that has strayed from its comment.
  if ((rest_.starts_with("[%") || rest_.starts_with("[#")) && rest_.find(']') != kNowhere) {
    keep_comment(rest_.substr(0, rest_.find(']') + 1));
    rest_.remove_prefix(rest_.find(']') + 1);
    return std::nullopt;
  }
  const std::string_view whole = rest_;
  PgnToken tag = token(Kind::kTag, std::string(take_tag_name(rest_)));
  if (std::optional<std::string> value = tag.text.empty() ? std::nullopt : take_tag_value(rest_)) {
    tag.value = std::move(*value);
    return tag;
  }
  if (!std::exchange(line_is_plain_, true)) {
    rest_ = plain_line_ = without_typography(whole);
    return std::nullopt;
  }
  rest_ = {};
  return token(Kind::kBadTag, in_quotes(whole) + " is not a tag such as [Event \"name\"]");
}

std::string_view PgnLexer::peek_symbol() const {
  const auto* end = std::find_if(rest_.begin() + 1, rest_.end(), [](char letter) {
    return is_space(letter) || std::string_view("{}()[;,$*").find(letter) != kNowhere;
  });
  return {rest_.begin(), end};
}

std::optional<PgnToken> PgnLexer::take_symbol() {
  std::string_view symbol = peek_symbol();
  // The dash of a result such as 1 – 0 stands apart.
  const bool may_be_typeset = !is_ascii(symbol.size() == 1 ? rest_.substr(0, 3) : symbol);
  if (may_be_typeset && !std::exchange(line_is_plain_, true)) {
    // Comments and tags keep their own spelling.
    const size_t end = std::min(rest_.find_first_of("{;["), rest_.size());
    beyond_plain_ = rest_.substr(end);
    rest_ = plain_line_ = without_typography(rest_.substr(0, end));
    return std::nullopt;
  }
  std::string_view result = take_scores(rest_);
  if (result.empty()) {
    rest_.remove_prefix(symbol.size());
    symbol = without_move_number(symbol);
    std::string_view numbered = symbol;
    result = symbol == "*" || symbol == "1/2" ? pgn_result_named(symbol) : take_scores(numbered);
  }
  if (!result.empty()) return token(Kind::kResult, std::string(result));
  if (is_annotation(symbol)) {
    keep_marks(symbol);
    return std::nullopt;
  }
  const std::string_view move = without_evaluation(symbol);
  if (detail_ == PgnDetail::kEverything) marks_ = symbol.substr(move.size());
  return token(Kind::kMove, std::string(move));
}

}  // namespace foxhound
