#include "protocol/service/review/player_totals.hpp"

#include <algorithm>
#include <cmath>
#include <iomanip>
#include <sstream>

#include "protocol/service/reporting/escaping.hpp"

namespace foxhound {
namespace {

constexpr uint64_t MoveTally::*kTallyCounts[] = {
    &MoveTally::moves,        &MoveTally::lost_millionths, &MoveTally::lost_centipawns,
    &MoveTally::inaccuracies, &MoveTally::mistakes,        &MoveTally::blunders};

}  // namespace

std::string one_decimal(double number) {
  const int64_t tenths = std::llround(10 * number);
  return std::to_string(tenths / 10) + '.' + std::to_string(tenths % 10);
}

std::string PlayerTotals::line_for(const ReviewedGame& game, Side side) {
  constexpr size_t kLongestName = 200;
  const std::string& result = game.script.result;
  const bool has_won = result == (side == chess::kWhite ? "1-0" : "0-1");
  std::string line = has_won ? "2" : result == "1/2-1/2" ? "1" : "0";
  for (const auto count : kTallyCounts)
    line += ' ' + std::to_string(game.sides[index(side)].*count);
  std::string name = game.name_of(side);
  while (name.size() > kLongestName) {
    while ((name.back() & 0xC0) == 0x80) name.pop_back();
    name.pop_back();
  }
  std::ranges::replace_if(
      name, [](char letter) { return letter >= 0 && letter < ' '; }, ' ');
  return line + ' ' + name;
}

void PlayerTotals::add(std::string_view line) {
  const auto take_count = [&] {
    return static_cast<uint64_t>(parse_integer(take_word(line)).value_or(0));
  };
  const uint64_t half_points = take_count();
  MoveTally tally;
  for (const auto count : kTallyCounts) tally.*count = take_count();
  std::string name(trim(line));
  if (players_.size() >= kMostPlayers && !players_.contains(name)) name = "others";
  Player& player = players_.try_emplace(name, Player{name}).first->second;
  ++player.games;
  player.half_points += half_points;
  player.tally += tally;
}

std::vector<PlayerTotals::Player> PlayerTotals::ranked() const {
  std::vector<Player> players;
  players.reserve(players_.size());
  for (const auto& [name, player] : players_) players.push_back(player);
  std::ranges::stable_sort(players, std::greater{}, &Player::games);
  return players;
}

std::string PlayerTotals::csv() const {
  std::ostringstream text;
  text << "name,games,points,moves,accuracy,average_loss,inaccuracies,mistakes,blunders\n";
  for (const auto& [name, games, half_points, tally] : ranked()) {
    text << csv_text(name) << ',' << games << ','
         << one_decimal(static_cast<double>(half_points) / 2) << ',' << tally.moves << ','
         << (tally.moves > 0
                 ? one_decimal(tally.accuracy()) + ',' + one_decimal(tally.average_loss())
                 : ",")
         << ',' << tally.inaccuracies << ',' << tally.mistakes << ',' << tally.blunders << '\n';
  }
  return text.str();
}

std::string PlayerTotals::table() const {
  constexpr size_t kMostRows = 10;
  if (players_.empty()) return "";
  const std::vector<Player> players = ranked();
  std::ostringstream text;
  text << "\n Games  Accuracy  Average loss    ?!     ?    ??  Player";
  for (const Player& player : std::span(players).first(lesser(players.size(), kMostRows))) {
    const MoveTally& tally = player.tally;
    text << '\n'
         << std::setw(6) << player.games << std::setw(10) << one_decimal(tally.accuracy())
         << std::setw(14) << one_decimal(tally.average_loss()) << std::setw(6) << tally.inaccuracies
         << std::setw(6) << tally.mistakes << std::setw(6) << tally.blunders << "  " << player.name;
  }
  if (players.size() > kMostRows)
    text << "\nand " << players.size() - kMostRows << " more, which --players FILE lists";
  return text.str();
}

}  // namespace foxhound
