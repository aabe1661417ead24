#include "book/polyglot/polyglot_maker.hpp"

#include <algorithm>

#include "book/io/output_file.hpp"
#include "book/pgn/pgn_reader.hpp"
#include "book/polyglot/polyglot_book.hpp"

namespace foxhound::polyglot {
namespace {

uint64_t points_for(Side side, std::string_view result) {
  if (result != "1-0" && result != "0-1") return 1;
  return (result == "1-0") == (side == chess::kWhite) ? 2 : 0;
}

// Keeps the proportions within a position, and keeps every move playable.
uint16_t scaled_weight(uint64_t points, uint64_t most_points) {
  constexpr uint64_t kHeaviest = 0xFFFF;
  return static_cast<uint16_t>(
      most_points <= kHeaviest ? points : std::max<uint64_t>(points * kHeaviest / most_points, 1));
}

bool is_book(std::string_view start) {
  Warnings ignored;
  const Book book(*open_memory(std::string(start)), ignored);
  return true;
}

}  // namespace

void BookMaker::add(const PgnGame& game) {
  std::vector<Tally> played;
  chess::Position position = game.start;
  Move last_move = Move::kNone;
  for (const Move move :
       std::span(game.moves).first(lesser(game.moves.size(), recipe_.max_plies))) {
    if (move == Move::kNull) break;
    if (recipe_.side.value_or(position.side()) == position.side()) {
      played.push_back({key_of(position, last_move), encode_move(move), 1,
                        points_for(position.side(), game.result)});
    }
    position.play(move);
    last_move = move;
  }
  // A game that repeats a position is still one game.
  std::ranges::sort(played, {}, &Tally::identity);
  std::ranges::unique_copy(played, std::back_inserter(tallies_), {}, &Tally::identity);
  // So that memory grows with the distinct moves, and not with the games.
  if (tallies_.size() > 2 * merged_size_) merge_tallies();
}

void BookMaker::merge_tallies() {
  std::ranges::sort(tallies_, {}, &Tally::identity);
  merged_size_ = 0;
  for (const Tally tally : tallies_) {
    if (merged_size_ > 0 && tallies_[merged_size_ - 1].identity() == tally.identity()) {
      tallies_[merged_size_ - 1].games += tally.games;
      tallies_[merged_size_ - 1].points += tally.points;
    } else {
      tallies_[merged_size_++] = tally;
    }
  }
  tallies_.resize(merged_size_);
}

std::vector<Entry> BookMaker::entries() {
  merge_tallies();
  std::vector<Entry> entries;
  for (auto next = tallies_.begin(); next != tallies_.end();) {
    const auto end = std::ranges::upper_bound(next, tallies_.end(), next->key, {}, &Tally::key);
    std::vector<Tally> kept;
    std::copy_if(next, end, std::back_inserter(kept), [this](const Tally& tally) {
      return tally.points > 0 && tally.games >= recipe_.min_games;
    });
    std::ranges::stable_sort(kept, std::greater{}, &Tally::points);
    for (const Tally& tally : kept) {
      entries.push_back({tally.key, tally.move, scaled_weight(tally.points, kept.front().points)});
    }
    next = end;
  }
  return entries;
}

BookCounts make_book(const std::vector<std::string>& inputs, const BookRecipe& recipe,
                     const std::string& output, void (*warn)(std::string_view),
                     const std::function<void(uint64_t games)>& show_progress) {
  constexpr uint64_t kGamesPerUpdate = 10'000;
  check_outputs(inputs, {output});
  WholeFile file(output, {"a book", is_book});
  BookMaker maker(recipe);
  BookCounts counts;
  for (const std::string& path : inputs) {
    LineReader lines(path);
    PgnReader reader(lines);
    while (const std::optional<PgnEntry> entry = reader.next()) {
      const std::string place = lines.name() + ", line " + std::to_string(entry->line) + ": ";
      for (const std::string& warning : entry->warnings) warn(place + warning);
      if (!entry->error.empty()) {
        warn(place + entry->error);
        ++counts.bad_games;
        continue;
      }
      maker.add(entry->game);
      if (++counts.games % kGamesPerUpdate == 0) show_progress(counts.games);
    }
  }
  std::string bytes;
  for (const Entry& entry : maker.entries()) append_entry(bytes, entry);
  if (bytes.empty()) throw InputError("no move qualifies, so no book was written");
  file.write(bytes);
  file.commit();
  counts.entries = bytes.size() / Entry::kBytes;
  return counts;
}

}  // namespace foxhound::polyglot
