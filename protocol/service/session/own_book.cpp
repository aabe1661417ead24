#include "protocol/service/session/own_book.hpp"

#include <algorithm>
#include <random>

#include "engine/core/ordinary_file.hpp"

namespace foxhound {
namespace {

bool ends_in_a_draw(GameRecord game, Move move) {
  game.play(move);
  return game.outcome() == Outcome::kDraw;
}

}  // namespace

// Tournaments start many copies at once, and each should play its own openings.
OwnBook::OwnBook() : random_(std::random_device{}()) {}

void OwnBook::set_file(const std::string& path, Warnings& warnings) {
  if (path.empty()) return book_.reset();
  refuse_pipe_or_device(path);
  book_ = polyglot::Book::open(path, warnings);
}

std::optional<Move> OwnBook::choose(const GameRecord& game, std::span<const Move> allowed) {
  std::optional<Move> chosen;
  if (!is_enabled_ || !book_) return chosen;
  uint64_t total = 0;
  for (const auto& [move, weight] : book_->moves(game)) {
    const bool is_allowed = allowed.empty() || std::ranges::count(allowed, move) != 0;
    // A book knows no history, so it could lead round in a circle.
    if (weight == 0 || !is_allowed || ends_in_a_draw(game, move)) continue;
    total += weight;
    if (random_.next() % total < weight) chosen = move;
  }
  return chosen;
}

}  // namespace foxhound
