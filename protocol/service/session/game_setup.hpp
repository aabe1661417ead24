// What a player has chosen: the game, the position and how to play it. It costs little memory.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>

#include "engine/search/jobs/game_module.hpp"
#include "protocol/service/session/handicap.hpp"

namespace foxhound {

// Settings that cost nothing to change.
struct PlaySettings {
  int lines = 1;
  Milliseconds move_overhead{20};
  MoveStyle style;
  bool shows_chances = false;
  bool plays_perfectly = true;  // In a game that is solved.
};

class GameSetup {
 public:
  // Takes the messages for the user: warnings, and which device is in use.
  using Notify = std::function<void(const std::string& message)>;

  explicit GameSetup(Notify notify);
  virtual ~GameSetup() = default;

  const GameModule& game() const { return *game_; }
  PlaySettings& play_settings() { return play_settings_; }
  const PlaySettings& play_settings() const { return play_settings_; }
  Handicap& handicap() { return handicap_; }
  const Handicap& handicap() const { return handicap_; }
  void notify(const std::string& message) const { notify_(message); }

  // Another game starts from its first position.
  virtual void set_game(const GameModule& game);

  // No `text` means the game's start. If it throws, there is no position.
  void set_position(std::optional<std::string_view> text, std::span<const std::string_view> moves);
  void set_position(const GameRecord& game) { position_ = game; }
  void reject_position(const std::string& reason);
  // Throws InputError, with the reason, if the last position was rejected.
  const GameRecord& position() const;

 protected:
  Notify notify_;
  const GameModule* game_;
  PlaySettings play_settings_;
  Handicap handicap_;

 private:
  std::optional<GameRecord> position_;
  std::string rejection_;  // Why there is no position.
};

}  // namespace foxhound
