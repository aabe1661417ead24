#include "book/pgn/pgn_notes.hpp"

#include <algorithm>

namespace foxhound {
namespace {

struct Mark {
  std::string_view sign;
  int glyph;  // Zero for what is part of the move.
};

// Each comes before those that it starts with.
constexpr Mark kMarks[] = {
    {"!!", 3},   {"??", 4},   {"!?", 5},  {"?!", 6},  {"!", 1},    {"?", 2},    {"‼", 3},
    {"⁇", 4},    {"⁉", 5},    {"⁈", 6},   {"□", 7},   {"+/=", 14}, {"=/+", 15}, {"+/-", 16},
    {"-/+", 17}, {"+--", 20}, {"+=", 14}, {"=+", 15}, {"+-", 18},  {"-+", 19},  {"=", 10},
    {"∞", 13},   {"⩲", 14},   {"⩱", 15},  {"±", 16},  {"∓", 17},   {"N", 146},  {"e.p.", 0},
    {"e.p", 0},  {"ep", 0},   {"+", 0},   {"#", 0},   {".", 0},
};

}  // namespace

void append_marks(std::vector<PgnNote>& notes, std::string_view marks) {
  if (marks.starts_with('$') && marks.size() > 1) {
    return notes.push_back({PgnNote::Kind::kGlyph, std::string(marks)});
  }
  while (!marks.empty()) {
    const auto* mark = std::ranges::find_if(
        kMarks, [&](const Mark& each) { return marks.starts_with(each.sign); });
    if (mark == std::end(kMarks)) {
      return notes.push_back({PgnNote::Kind::kComment, std::string(marks)});
    }
    if (mark->glyph != 0)
      notes.push_back({PgnNote::Kind::kGlyph, '$' + std::to_string(mark->glyph)});
    marks.remove_prefix(mark->sign.size());
  }
}

}  // namespace foxhound
