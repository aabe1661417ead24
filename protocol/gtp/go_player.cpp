#include "protocol/gtp/go_player.hpp"

#include "engine/mcts/scoring.hpp"
#include "engine/mcts/tree.hpp"
#include "eval/registry/catalog.hpp"

namespace foxhound::gtp {
namespace {

// Whether the mover wins once dead stones are lifted, with next to no ground left open.
bool has_won_as_it_stands(const go::Position& position) {
  const go::Position counted = without_stones(position, stone_status(position).dead);
  const go::Goban<go::Stones> goban = counted.goban();
  const int open = (goban.board - goban.area_of(goban.ours) - goban.area_of(goban.theirs)).count();
  return open < position.size() && counted.lead_halves() > 2 * open;
}

bool is_hopeless(const go::Position& position, const SearchReport& report) {
  constexpr double kLeastChance = 0.05;
  constexpr uint64_t kFewestPlayouts = 1000;
  // A handicap game looks lost from its start.
  const bool is_well_begun =
      3 * position.goban().empty().count() < 2 * position.size() * position.size();
  return is_well_begun && report.all_nodes() >= kFewestPlayouts &&
         go::win_chance(report.lines.front().score) < kLeastChance;
}

}  // namespace

GoPlayer::GoPlayer(Session& session) : session_(session) {
  session.set_game(find_game("go19"));
  set_time_rules({});
}

void GoPlayer::start_game(std::vector<go::Position> positions) {
  positions_ = std::move(positions);
  set_time_rules(time_rules_);
}

void GoPlayer::set_time_rules(const TimeRules& rules) {
  time_rules_ = rules;
  for (const Side side : {go::kBlack, go::kWhite}) {
    set_clock(side, {rules.main, 0});
    charge(side, Milliseconds(0));
  }
}

void GoPlayer::set_clock(Side side, ClockReading reading) {
  // There a controller counts the periods left, each of which is for one move.
  if (time_rules_.is_byoyomi) reading.stones = lesser<int64_t>(reading.stones, 1);
  clocks_[index(side)] = reading;
}

void GoPlayer::set_komi(int halves) {
  for (go::Position& earlier : positions_) earlier = earlier.with_komi(halves);
}

bool GoPlayer::play(Side side, Move move) {
  constexpr size_t kLongestGame = 100'000;
  const go::Position resumed = position().resumed_by(side);
  if (!resumed.is_legal(move)) return false;
  if (positions_.size() > kLongestGame) throw InputError("the game has 100,000 moves already");
  positions_.push_back(after(resumed, move));
  return true;
}

bool GoPlayer::undo() {
  if (positions_.size() == 1) return false;
  positions_.pop_back();
  return true;
}

SearchLimits GoPlayer::limits_for(Side side) const {
  const ClockReading clock = clocks_[index(side)];
  SearchLimits limits;
  if (clock.stones > 0) {
    limits.move_time = clock.left / clock.stones;
  } else if (time_rules_.period_stones > 0) {
    // Overtime follows, so the main time is all a bonus.
    const int moves = 15 + position().goban().empty().count() / 4;
    limits.move_time = clock.left / moves + time_rules_.period / time_rules_.period_stones * 9 / 10;
  } else {
    limits.time_left = clock.left;
  }
  return limits;
}

void GoPlayer::charge(Side side, Milliseconds used) {
  ClockReading& clock = clocks_[index(side)];
  clock.left -= used;
  const bool starts_period = clock.stones > 0 ? --clock.stones == 0 : clock.left.count() <= 0;
  if (starts_period && time_rules_.period_stones > 0)
    clock = {time_rules_.period, time_rules_.period_stones};
}

GameRecord GoPlayer::record_for(Side side) const {
  GameRecord game(session_.game().rules(), PackedState::of(positions_.front()));
  for (const go::Position& earlier : positions_) game.jump_to(PackedState::of(earlier));
  game.jump_to(PackedState::of(position().resumed_by(side)));
  return game;
}

std::optional<Move> GoPlayer::choose_move(Side side, Manners manners) {
  const SearchLimits limits = limits_for(side);
  const go::Position root = position().resumed_by(side);
  std::optional<Move> move = go::kPass;
  if (manners == Manners::kCleanUp || root.passes() == 0 || !has_won_as_it_stands(root)) {
    session_.set_position(record_for(side));
    const SearchReport report = session_.search(limits, SearchSignals{}, nullptr);
    move = report.lines.front().moves.front();
    if (manners == Manners::kUsual && is_hopeless(root, report)) move.reset();
  }
  charge(side, std::chrono::ceil<Milliseconds>(Clock::now() - limits.start));
  return move;
}

std::vector<int> fixed_handicap_points(int size, int64_t stones) {
  const int most = size < 7 ? 0 : size % 2 == 0 || size == 7 ? 4 : 9;
  if (stones < 2 || stones > most) return {};
  const int low = size >= 13 ? 3 : 2;
  const int high = size - 1 - low;
  const int middle = size / 2;
  std::vector<int> points{go::point_at(low, low),    go::point_at(high, high),
                          go::point_at(low, high),   go::point_at(high, low),
                          go::point_at(low, middle), go::point_at(high, middle),
                          go::point_at(middle, low), go::point_at(middle, high)};
  points.resize(stones, 0);
  if (stones >= 5 && stones % 2 != 0) points.back() = go::point_at(middle, middle);
  return points;
}

}  // namespace foxhound::gtp
