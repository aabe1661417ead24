#include "tools/play/games/openings.hpp"

#include <utility>

#include "book/io/bytes.hpp"
#include "book/positions/position_reader.hpp"

namespace foxhound {

std::vector<BookPosition> read_opening_book(LineReader lines, const Rules& rules) {
  constexpr size_t kMostPositions = 10'000'000;
  const std::string name = lines.name();
  PositionReader reader(std::move(lines), rules, PgnPositions::kFinal);
  std::vector<BookPosition> book;
  while (const std::optional<PositionEntry> entry = reader.next()) {
    const auto refuse = [&](const std::string& cause) {
      return InputError((name + ", line " + std::to_string(entry->line) + ": ").append(cause));
    };
    if (!entry->game) throw refuse(entry->error);
    if (entry->game->outcome()) throw refuse("the game is already over");
    if (book.size() == kMostPositions) throw refuse("a book may hold ten million openings");
    book.push_back({entry->game->state(), entry->style.chess960});
  }
  if (book.empty()) throw InputError(name + " holds no openings");
  return book;
}

void add_random_moves(Opening& opening, GameRecord& game, int count, Random& random) {
  for (; count > 0; --count) {
    const std::vector<Move> moves = game.rules().legal_moves(game.state());
    const Move move = moves[random.below(moves.size())];
    GameRecord next = game;
    next.play(move);
    if (next.outcome()) return;
    game = std::move(next);
    opening.moves.push_back(move);
  }
}

Openings::Openings(const Rules& rules, std::vector<BookPosition> book, int random_plies,
                   uint64_t seed)
    : rules_(&rules), book_(std::move(book)), random_plies_(random_plies), seed_(seed) {
  if (book_.empty()) book_.push_back({rules.start()});
  Random random(seed);
  for (size_t left = book_.size(); left > 1; --left) {
    std::swap(book_[left - 1], book_[random.below(left)]);
  }
}

Opening Openings::at(uint64_t number) const {
  const BookPosition& position = book_[number % book_.size()];
  Opening opening{position.state, {}, position.chess960};
  Random random(mix_bits(seed_ + kGoldenRatio) ^ number);
  GameRecord game(*rules_, position.state);
  if (random_plies_ > 0) add_random_moves(opening, game, random_plies_ + random.below(2), random);
  return opening;
}

PackedState Openings::position_at(uint64_t number) const {
  const Opening opening = at(number);
  PackedState state = opening.start;
  for (const Move move : opening.moves) rules_->play(state, move);
  return state;
}

uint64_t Openings::fingerprint() const {
  uint64_t hash = mix_bits(mix_bits(seed_) + random_plies_);
  // By text, as keys may change from one release to the next.
  for (const BookPosition& position : book_) {
    hash = mix_bits(hash + checksum(rules_->format_position(position.state)));
  }
  return hash;
}

FreshOpenings::FreshOpenings(const Openings& openings)
    : openings_(&openings), seen_(size_t{1} << 26) {}

const std::optional<Opening>& FreshOpenings::at(uint64_t number) {
  for (; given_ <= number && (given_ == 0 || last_); ++given_) last_ = next();
  return last_;
}

std::optional<Opening> FreshOpenings::next() {
  constexpr int kMostDraws = 64;
  constexpr int kMostTries = 40;
  for (int draw = 0; draw < kMostDraws; ++draw) {
    const Opening opening = openings_->at(drawn_++);
    GameRecord game(openings_->rules(), opening.start);
    for (const Move move : opening.moves) game.play(move);
    if (claim(game)) return opening;
    has_lengthened_ = true;
    Random random(mix_bits(~openings_->seed()) + drawn_);
    for (int attempt = 0; attempt < kMostTries; ++attempt) {
      Opening longer = opening;
      GameRecord further = game;
      add_random_moves(longer, further, 1 + attempt / 2, random);
      if (claim(further)) return longer;
    }
  }
  return std::nullopt;
}

bool FreshOpenings::claim(const GameRecord& game) {
  constexpr int kMarks = 4;
  Random marks(game.rules().key(game.state()));
  bool is_new = false;
  for (int mark = 0; mark < kMarks; ++mark) {
    auto bit = seen_[marks.below(seen_.size())];
    is_new |= !bit;
    bit = true;
  }
  return is_new;
}

}  // namespace foxhound
