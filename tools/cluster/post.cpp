#include "tools/cluster/post.hpp"

#include <thread>

namespace foxhound::cluster {

void doze() { std::this_thread::sleep_for(std::chrono::microseconds(250)); }

void put_profile(Letter& letter, const Profile& profile) {
  letter.put(profile.tunables).put_all(profile.weights ? *profile.weights : Weights{});
}

Profile take_profile(Letter& letter) {
  Profile profile;
  profile.tunables = letter.take<Tunables>();
  if (auto weights = letter.take_all<Weights>(); !weights.empty())
    profile.weights = std::make_shared<const Weights>(std::move(weights));
  return profile;
}

void put_opening(Letter& letter, const Opening& opening) {
  letter.put(opening.start).put_all(opening.moves).put(opening.chess960);
}

Opening take_opening(Letter& letter) {
  return {letter.take<PackedState>(), letter.take_all<std::vector<Move>>(), letter.take<bool>()};
}

void put_game(Letter& letter, const PlayedGame& game) {
  put_opening(letter.put(game.number), game.opening);
  letter.put_all(game.plies).put(game.result).put(game.ending).put_all(game.fault).put(game.nodes);
}

PlayedGame take_game(Letter& letter) {
  return {
      letter.take<uint64_t>(),   take_opening(letter),  letter.take_all<std::vector<PlayedPly>>(),
      letter.take<GameResult>(), letter.take<Ending>(), letter.take_all<std::string>(),
      letter.take<uint64_t>()};
}

}  // namespace foxhound::cluster
