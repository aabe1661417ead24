#include "tools/play/match/match.hpp"

#include "engine/games/chess/notation.hpp"
#include "tools/play/match/match_pgn.hpp"

namespace foxhound {
namespace {

uint8_t player_on(Side side, uint64_t game_number) {
  return static_cast<uint8_t>((game_number + index(side)) % 2);
}

}  // namespace

Match::Match(MatchSettings settings, const Openings& openings, Warn warn)
    : settings_(std::move(settings)), openings_(openings), warn_(std::move(warn)) {
  if (settings_.pgn_path && openings.rules().name() != Notation<chess::Position>::kName) {
    throw InputError("PGN is only for chess");
  }
  if (settings_.state) {
    score_ = settings_.state->load();
    settings_.state->save(score_);  // Finds an unwritable path before any game is played.
  }
  if (settings_.pgn_path)
    pgn_file_.emplace(*settings_.pgn_path,
                      FileKind{"a PGN", [](std::string_view) { return true; }});
  saved_pairs_ = count_pairs(score_.pairs);
  next_number_ = 2 * saved_pairs_;
  if (saved_pairs_ != 0) test();
}

std::optional<GameOrder> Match::next_game() {
  const uint64_t pair = next_number_ / 2;
  const bool starts_pair = next_number_ % 2 == 0;
  if (is_decided_ || pair >= settings_.pairs) return std::nullopt;
  if (starts_pair && timer_.seconds() >= settings_.seconds) return std::nullopt;
  if (openings_.is_repeat(pair) && !std::exchange(has_repeated_, true)) {
    warn_(
        "the openings are used up; repeated games would make the interval too narrow, and "
        "--random-plies makes more");
  }
  const uint64_t number = next_number_++;
  return GameOrder{number,
                   openings_.at(pair),
                   {player_on(Side::kFirst, number), player_on(Side::kSecond, number)}};
}

void Match::finish(PlayedGame game) {
  nodes_ += game.nodes;
  const uint64_t number = game.number;
  if (is_forfeit(game.ending)) {
    const Side loser = game.result == GameResult::kFirstWins ? Side::kSecond : Side::kFirst;
    warn_(in_quotes(settings_.names[player_on(loser, number)]) + " forfeits game " +
          std::to_string(number + 1) + ": " + game.fault);
  }
  uncounted_.emplace(number, std::move(game));
  count_ready_pairs();
}

bool Match::keep_going() {
  constexpr double kSecondsBetweenSaves = 0.25;
  if (timer_.beats(kSecondsBetweenSaves)) {
    save();
    settings_.show_progress(score_);
  }
  return !is_decided_;
}

void Match::save() {
  const uint64_t pairs = count_pairs(score_.pairs);
  if (std::exchange(saved_pairs_, pairs) == pairs) return;
  if (pgn_file_) pgn_file_->write(std::exchange(unsaved_pgn_, {}));
  if (settings_.state) settings_.state->save(score_);
}

void Match::count_ready_pairs() {
  while (!is_decided_) {
    const uint64_t number = 2 * count_pairs(score_.pairs);
    if (!uncounted_.contains(number) || !uncounted_.contains(number + 1)) return;
    const int first_game = count_game(uncounted_.extract(number).mapped());
    ++score_.pairs[first_game + count_game(uncounted_.extract(number + 1).mapped())];
    test();
  }
}

int Match::count_game(const PlayedGame& game) {
  const int earned = half_points(game.result, Side(game.number % 2));
  ++score_.games[earned];
  if (is_forfeit(game.ending)) ++score_.forfeits[earned == 0 ? 0 : 1];
  if (pgn_file_) {
    unsaved_pgn_ += format_match_game(game, settings_.names[player_on(Side::kFirst, game.number)],
                                      settings_.names[player_on(Side::kSecond, game.number)]);
  }
  return earned;
}

void Match::test() {
  is_decided_ =
      settings_.sprt && settings_.sprt->verdict(score_.pairs) != Sprt::Verdict::kUndecided;
}

}  // namespace foxhound
