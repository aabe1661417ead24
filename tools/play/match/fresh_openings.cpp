#include "tools/play/match/fresh_openings.hpp"

namespace foxhound {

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
