#include "book/positions/sgf_walk.hpp"

#include "book/sgf/sgf.hpp"
#include "engine/core/text.hpp"

namespace foxhound {
namespace {

bool is_go(const Rules& rules) { return rules.name().starts_with("go"); }

std::vector<go::Position> go_positions_in(LineReader& lines, const Rules& rules) {
  if (!is_go(rules)) throw InputError(lines.name() + " looks like SGF; give --game go19");
  try {
    return read_sgf(lines, go::kUsualKomiHalves);
  } catch (const InputError& error) {
    throw InputError("cannot read " + lines.name() + ": " + error.what());
  }
}

}  // namespace

bool starts_sgf(std::string_view line, const Rules& rules) {
  if (!line.starts_with('(')) return false;
  return is_go(rules) || trim(line.substr(1)).starts_with(';');
}

SgfWalk::SgfWalk(LineReader& lines, const Rules& rules, PgnPositions wanted)
    : positions_(go_positions_in(lines, rules)),
      record_(rules, PackedState::of(positions_.front())),
      // A record with no move is a problem to solve.
      wants_final_(wanted == PgnPositions::kFinal || positions_.size() == 1) {}

std::optional<PositionEntry> SgfWalk::next() {
  if (ply_ + (wants_final_ ? 0 : 1) >= positions_.size()) return std::nullopt;
  PositionEntry entry;
  entry.line = 1;
  entry.game_number = 1;
  if (wants_final_) {
    while (++ply_ < positions_.size()) record_.jump_to(PackedState::of(positions_[ply_]));
  } else {
    // A record may give one colour two moves in a row.
    const go::Position& later = positions_[ply_ + 1];
    record_.jump_to(PackedState::of(positions_[ply_].resumed_by(~later.side())));
    entry.ply = static_cast<int64_t>(++ply_);
    if (later.last_point() != go::kNoPoint) entry.played = go::move_to(later.last_point());
    if (later.passes() > 0) entry.played = go::kPass;
  }
  entry.game = record_;
  return entry;
}

}  // namespace foxhound
