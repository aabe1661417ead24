// Chess evaluation on the CPU: the net, piece-square tables, or Turochamp's rules.
#pragma once

#include <optional>

#include "eval/chess/accumulators.hpp"
#include "eval/chess/chances.hpp"
#include "eval/chess/piece_square.hpp"
#include "eval/chess/turochamp.hpp"

namespace foxhound::chess {

namespace wide {
class Board;
}

class Evaluator {
 public:
#ifdef __x86_64__
  using WideBoard = wide::Board;
#endif

  static std::shared_ptr<const Weights> built_in_weights(std::string_view name) {
    if (name == "default") return built_in_net();
    return name == "turochamp" ? turochamp_weights() : nullptr;
  }
  static std::shared_ptr<const Weights> parse_weights(std::string_view file) {
    return parse_net(file);
  }

  static Chances chances(const Position& position, Score score) {
    return chances_of(position, score);
  }

  explicit Evaluator(std::shared_ptr<const Weights> weights) : weights_(std::move(weights)) {
    const Net* net = net_in(weights_.get());
    if (net == nullptr || net->stands_for_turochamp()) return;
    accumulators_.emplace(*net);
    policy_ = net->policy();
  }

  // Of `line[ply]`. Each position of the line is one move, or a pass, after the one before.
  Score evaluate(const Position* line, int ply) {
    if (accumulators_) return accumulators_->evaluate(line, ply);
    return weights_ ? turochamp::evaluate(line[ply]) : piece_square(line[ply]);
  }

  MovePriors priors(const Position& position) const { return {policy_, position}; }

 private:
  static Score piece_square(const Position& position) {
    PieceSquareSum sum{};
    for (Bitboard men = position.occupied(); men != 0;) {
      const PieceSquareSum term =
          piece_square_term(Change::placement_on(position, take_first_square(men)));
      sum.packed += term.packed;
      sum.phase += term.phase;
    }
    return piece_square_score(sum, position.side());
  }

  std::shared_ptr<const Weights> weights_;
  std::optional<Accumulators> accumulators_;
  const Policy* policy_ = nullptr;
};

}  // namespace foxhound::chess
