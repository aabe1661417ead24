#include "eval/registry/bench_positions.hpp"

#include <unordered_set>

#include "engine/core/random.hpp"

namespace foxhound {
namespace {

// From quick engine games with randomised openings, two of them Chess960, at plies 8 to 124.
constexpr std::string_view kChessBenchPositions[] = {
    "rnbqk1nr/pppp1pbp/6p1/8/4p3/1P2P1P1/P1PP1PBP/RNBQK1NR w KQkq - 0 5",
    "nrbkrb1q/pp2np2/3p2pp/N1p1p3/8/3PB1P1/PPP1PPBP/1R1KR1NQ w KQkq - 2 7",
    "r1b1kb1r/pp2pppp/1qp2n2/3p4/1P1P4/P1P1PN2/5PPP/RN1QKB1R w KQk - 3 9",
    "r1bqkb1r/1p1n1p1p/2p2np1/4p3/4P3/pP1B4/P1PNNPPP/R1BQ1RK1 w kq - 2 11",
    "r2b1rk1/pp1q1bpp/2n2n2/3pp3/8/P1NN1P2/1PP2BPP/R1QB1RK1 w - - 0 13",
    "r1b1qrk1/ppp2ppp/2np4/2n3B1/2B5/P3QN2/1PP2PPP/2KR3R w - - 4 15",
    "rn3br1/pQp2k1p/5pp1/2N5/3P1P2/4q3/PPP4P/2K2RNR w - - 1 17",
    "r1b2rk1/1p2b1pp/pBppq3/P3np2/2P1B2P/1PN5/5PP1/R2Q1RK1 w - - 0 19",
    "3rkb1r/2p3p1/pBn2p1p/1p3n2/4NN2/1P5P/1PP3P1/2KRR3 w - - 2 21",
    "3q1r2/nbk1bpp1/4p2p/rp1pP2Q/P1pP4/2P4P/R1BB1PP1/1R3NK1 w - - 2 23",
    "r4rk1/2p1bp1p/4p2p/pNpqP3/Pn1pR3/3P3P/1P3PP1/R2Q2K1 w - - 2 25",
    "1r1r2k1/5ppp/5q2/2bP4/5P2/2p2Q1P/R5PK/2B2R2 w - - 1 27",
    "r5k1/2R2pp1/p3p1n1/Pp1pn3/1P4P1/6BP/1r4B1/3R2K1 w - - 2 29",
    "2r4k/p2p3p/1p1P2p1/8/4q3/P6P/1P1Q2P1/5RK1 w - - 1 31",
    "2r3k1/2r2p2/3R2p1/1p6/PPb1p1B1/2b5/2N2PP1/4K2R w K - 5 33",
    "1r1q3k/r2N1p1p/3n2p1/2p4N/p1pn1Q2/P5PP/1P3PB1/4R1K1 w - - 14 35",
    "2k5/1b3p2/3Bn1pb/4P2p/3r1P2/3B2P1/7P/1R2N1K1 w - - 6 37",
    "2R2nk1/2R2pp1/7p/3P1N2/p7/P4PP1/r6r/5K2 w - - 4 39",
    "2kb2r1/R7/2p2p2/1pPn2pp/1P1P1p2/8/5B1P/5R1K w - - 0 41",
    "8/5N1k/3p1p1P/2pPbK1P/1pP1P3/4r3/8/5R2 w - - 6 43",
    "3r1k2/6p1/7p/2p4P/1b3P2/1b1PB1N1/4K3/7R w - - 0 45",
    "6k1/3N4/n5pp/r7/6P1/1p1R3P/1P3P1K/8 w - - 0 47",
    "3k4/ppr2p2/8/4PBb1/2pP2pp/P7/1P2K1P1/7R w - - 1 49",
    "6k1/P7/6pR/4pp2/8/4P1P1/r6P/6K1 w - - 1 51",
    "8/8/5k2/3pp3/3q4/1R6/6pK/6N1 w - - 0 53",
    "8/6k1/8/2ppq2p/4p1nP/4P3/2P1QB2/6K1 w - - 0 55",
    "2Q5/6k1/p4p2/1p5P/1P2q3/6P1/5b1K/8 w - - 0 57",
    "8/8/5b2/2k2p1p/8/3K1P1P/P2B4/8 w - - 2 59",
    "6R1/8/5k2/7p/5p2/5p2/2r3PK/8 w - - 0 61",
    "3k4/8/5p2/1pr5/p4N2/5K2/1P6/8 w - - 0 63",
};

// Calls `visit` with some of the unfinished positions of one random game.
template <class Visit>
void sample_playout(const Rules& rules, PackedState state, Random& random, Visit visit) {
  constexpr int kLongestPlayout = 100;
  constexpr int kPliesPerSample = 8;
  for (int ply = 0; ply < kLongestPlayout && !rules.is_drawn_by_rule(state); ++ply) {
    const std::vector<Move> moves = rules.legal_moves(state);
    if (moves.empty()) return;
    if (random.below(kPliesPerSample) == 0) visit(state);
    rules.play(state, moves[random.below(moves.size())]);
  }
}

}  // namespace

BenchSet bench_set(const GameModule& game) {
  const Rules& rules = game.rules();
  const int depth = game.search_style().bench_depth;
  if (rules.name() != "chess") {
    return {playout_positions(rules, std::size(kChessBenchPositions), 1), depth};
  }
  BenchSet set{{}, depth};
  Warnings none;
  for (const std::string_view text : kChessBenchPositions) {
    set.positions.push_back(rules.parse_position(text, none));
  }
  return set;
}

std::vector<PackedState> playout_positions(const Rules& rules, size_t count, uint64_t seed) {
  constexpr int kMostBarrenPlayouts = 200;
  const PackedState start = rules.start();
  Random random(seed);
  std::unordered_set<uint64_t> keys;
  std::vector<PackedState> positions;
  positions.reserve(count);
  for (int barren = 0; positions.size() < count; ++barren) {
    if (barren == kMostBarrenPlayouts) {
      throw InputError("random games of " + std::string(rules.name()) + " gave only " +
                       std::to_string(positions.size()) + " distinct positions");
    }
    sample_playout(rules, start, random, [&](const PackedState& state) {
      if (positions.size() == count || !keys.insert(rules.key(state)).second) return;
      positions.push_back(state);
      barren = 0;
    });
  }
  return positions;
}

}  // namespace foxhound
