#include "protocol/service/session/game_setup.hpp"

#include "eval/registry/catalog.hpp"

namespace foxhound {
namespace {

void play_listed_moves(GameRecord& game, std::span<const std::string_view> moves) {
  for (size_t played = 0; played < moves.size(); ++played) {
    try {
      game.play(game.rules().parse_move(game.state(), moves[played]));
    } catch (const InputError& error) {
      throw InputError("move " + std::to_string(played + 1) + " of the list: " + error.what());
    }
  }
}

}  // namespace

GameSetup::GameSetup(Notify notify)
    : notify_(std::move(notify)), game_(all_games().front()), position_(game_->rules()) {}

void GameSetup::set_game(const GameModule& game) {
  if (&game == game_) return;
  game_ = &game;
  position_.emplace(game.rules());
}

void GameSetup::set_position(std::optional<std::string_view> text,
                             std::span<const std::string_view> moves) {
  const Rules& rules = game_->rules();
  try {
    Warnings warnings;
    GameRecord game(rules, text ? rules.parse_position(*text, warnings) : rules.start());
    if (!play_settings_.style.chess960 && rules.needs_chess960_style(game.state())) {
      warnings.emplace_back(
          "this is a Chess960 position but UCI_Chess960 is off; "
          "its castling is written as the king taking its rook");
    }
    for (const std::string& warning : warnings) notify_(warning);
    play_listed_moves(game, moves);
    position_ = std::move(game);
  } catch (const InputError& error) {
    reject_position(error.what());
    throw InputError("bad position: " + rejection_);
  }
}

void GameSetup::reject_position(const std::string& reason) {
  position_.reset();
  rejection_ = reason;
}

const GameRecord& GameSetup::position() const {
  if (!position_) throw InputError("there is no position, as the last was bad: " + rejection_);
  return *position_;
}

}  // namespace foxhound
