// How values that own memory travel in a letter.
#pragma once

#include "engine/search/node/profile.hpp"
#include "tools/cluster/post.hpp"
#include "tools/play/games/played_game.hpp"

namespace foxhound::cluster {

void put_profile(Letter& letter, const Profile& profile);
Profile take_profile(Letter& letter);

void put_opening(Letter& letter, const Opening& opening);
Opening take_opening(Letter& letter);

void put_game(Letter& letter, const PlayedGame& game);
PlayedGame take_game(Letter& letter);

}  // namespace foxhound::cluster
