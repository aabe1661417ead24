#include <cstdlib>
#include <functional>
#include <limits>
#include <set>

#include "engine/core/isa.hpp"
#include "eval/chess/evaluator.hpp"
#include "eval/registry/catalog.hpp"
#include "tests/support/chess_playouts.hpp"
#include "tests/support/random_net.hpp"
#include "tests/support/refusal.hpp"
#include "tests/support/scratch_folder.hpp"
#include "tests/support/searching.hpp"

namespace foxhound::chess {
namespace {

using testing::is_refused;
using testing::RandomNet;

// The formulas of docs/training.md, from scratch.
Score reference_evaluation(const RandomNet& net, const Position& position) {
  const size_t hidden = net.hidden;
  const size_t bucket = std::min(count_bits(position.occupied()) - 1, 31) * net.buckets / 32;
  int64_t sum = 0;
  for (const int p : {0, 1}) {
    const int mirror = net.is_mirrored != 0 && index(position.king(Side(p))) % 8 >= 4 ? 7 : 0;
    const int king = index(position.king(Side(p))) ^ 56 * p ^ mirror;
    const size_t first = 768 * net.king_layout[king / 8 * 4 + king % 4];
    std::vector<int> units(net.features.end() - net.hidden, net.features.end());
    for (int square = 0; square < 64; ++square) {
      const Piece piece = position.piece_on(Square(square));
      if (piece == Piece::kNone) continue;
      const size_t feature = first + (2 * type_of(piece) + (index(side_of(piece)) ^ p)) * 64 +
                             (square ^ 56 * p ^ mirror);
      for (size_t i = 0; i < hidden; ++i) units[i] += net.features[feature * hidden + i];
    }
    const size_t half = p == index(position.side()) ? 0 : 1;
    for (size_t i = 0; i < hidden; ++i) {
      const int64_t active = std::clamp(units[i], 0, 255);
      sum += active * active * net.outputs[(2 * bucket + half) * hidden + i];
    }
  }
  const int64_t output = int64_t{static_cast<int32_t>(sum)} / 255 + net.biases[bucket];
  return Score(std::clamp<int64_t>(
      output * net.scales[std::min(position.men(), 32) - 1] / (255 * 64), -20000, 20000));
}

// As a search would: it evaluates some positions of a line, and then every child of those.
void expect_updates_match(Evaluator evaluator,
                          const std::function<Score(const Position&)>& from_scratch) {
  std::set<MoveKind> kinds;
  Random random(7);
  for (const auto& game : testing::eventful_chess_games(40, 1)) {
    std::vector<Position> line(game.size() + 1);
    for (int ply = 0; ply < std::ssize(game); ++ply) {
      const Position& position = line[ply] = game[ply];
      if (ply > 0 && random.below(2) == 0) continue;
      if (random.below(2) == 0) {
        ASSERT_EQ(evaluator.evaluate(line.data(), ply), from_scratch(position));
      }
      std::vector<Move> moves = testing::moves_of(position);
      for (const Move move : moves) kinds.insert(kind_of(move));
      if (!position.in_check()) moves.push_back(Move::kNull);
      for (const Move move : moves) {
        const Position& child = line[ply + 1] = after(position, move);
        ASSERT_EQ(evaluator.evaluate(line.data(), ply + 1), from_scratch(child))
            << testing::fen_of(position) << " to " << testing::fen_of(child);
      }
    }
  }
  EXPECT_EQ(kinds.size(), 7U) << "the games should hold every kind of move";
}

TEST(Net, UpdatesEqualTheDocumentedFormula) {
  for (const RandomNet& net :
       {RandomNet(128, 1, false, 1), RandomNet(128, 8, true, 2), RandomNet(384, 2, true, 3, 5)}) {
    expect_updates_match(Evaluator(parse_net(net.file())),
                         [&](const Position& seen) { return reference_evaluation(net, seen); });
  }
}

// Likewise.
int reference_logit(const RandomNet& net, const Position& position, Move move) {
  const int p = index(position.side());
  const int flip = 56 * p ^ (index(position.king(position.side())) % 8 >= 4 ? 7 : 0);
  const auto row_of = [&](Square square) {
    const int is_attacked = contains(position.threats(), square) ? 1 : 0;
    return (2 * type_of(position.piece_on(from_of(move))) + is_attacked) * 64 +
           (index(square) ^ flip);
  };
  int logit = 0;
  for (size_t i = 0; i < 64; ++i) {
    int unit = 0;
    for (int square = 0; square < 64; ++square) {
      const Piece piece = position.piece_on(Square(square));
      if (piece == Piece::kNone) continue;
      const size_t feature =
          (2 * type_of(piece) + (index(side_of(piece)) ^ p)) * 64 + (square ^ flip);
      unit += net.policy_men[feature * 64 + i];
    }
    logit += std::clamp(unit, -127, 127) *
             (net.policy_moves[size_t{64} * row_of(from_of(move)) + i] +
              net.policy_moves[size_t{64} * (768 + row_of(to_of(move))) + i]);
  }
  return position.in_check() ? 0 : logit;
}

TEST(Policy, EqualsTheDocumentedFormula) {
  const RandomNet plain(128, 2, true, 3, 2);
  const RandomNet net = plain.with_policy(4);
  const Evaluator with(parse_net(net.file()));
  const Evaluator without(parse_net(plain.file()));
  for (const auto& game : testing::eventful_chess_games(0, 1)) {
    for (size_t ply = 0; ply < game.size(); ply += 3) {
      const Position& position = game[ply];
      position.for_each_move<MoveSet::kQuiet>([&](Move move) {
        const MoveFacts facts = position.facts(move);
        const Pressure pressure = Position::pressure(move, facts, position.threats());
        EXPECT_EQ(with.priors(position).logit(move, facts, pressure),
                  reference_logit(net, position, move));
        EXPECT_EQ(without.priors(position).logit(move, facts, pressure), 0);
      });
    }
  }
}

TEST(NetFile, APolicyIsAddedAndTakenAwayWithoutChangingTheEvaluation) {
  const RandomNet plain(128, 2, true, 3, 2);
  const auto with = parse_net(plain.with_policy(4).file());
  const Policy* policy = net_in(with.get())->policy();
  EXPECT_TRUE(net_file_with(*net_in(with.get()), nullptr) == plain.file());
  EXPECT_TRUE(net_file_with(*net_in(parse_net(plain.file()).get()), policy) ==
              plain.with_policy(4).file());
  const RandomNet oldest(128, 1, false, 1);
  const Position position = testing::chess_position(Notation<Position>::kStart);
  Evaluator upgraded(parse_net(net_file_with(*net_in(parse_net(oldest.file()).get()), policy)));
  EXPECT_EQ(upgraded.evaluate(&position, 0), reference_evaluation(oldest, position));
}

TEST(Net, TheBuiltInOneHasTheWidthThatTheGpuIsQuickestWith) {
  EXPECT_EQ(net_in(built_in_net().get())->hidden, Net::kBuiltInHidden);
}

TEST(Net, TheLargestWeightsWrapAndClampAsDocumented) {
  using Limits = std::numeric_limits<int32_t>;
  const Position position = testing::chess_position(Notation<Position>::kStart);
  RandomNet net(Net::kMostHidden, 1, false, 4);
  std::fill(net.features.end() - net.hidden, net.features.end(), 2000);
  for (const int16_t weight : {127, -127}) {
    std::ranges::fill(net.outputs, weight);
    for (const int32_t bias : {Limits::min(), weight * 16'000, Limits::max()}) {
      net.biases[0] = bias;
      EXPECT_EQ(Evaluator(parse_net(net.file())).evaluate(&position, 0),
                reference_evaluation(net, position));
    }
  }
}

class ForcedIsa {
 public:
  explicit ForcedIsa(Isa isa) { force(isa); }
  ForcedIsa(const ForcedIsa&) = delete;
  ForcedIsa& operator=(const ForcedIsa&) = delete;
  ~ForcedIsa() { force(before_); }

 private:
  static void force(Isa isa) { setenv("FOXHOUND_ISA", std::string(isa_name(isa)).c_str(), 1); }

  Isa before_ = selected_isa();
};

TEST(Net, EveryInstructionSetSearchesTheSameTree) {
  if (!cpu_supports(Isa::kAvx2)) GTEST_SKIP() << "this CPU runs only the portable code";
  Profile profile;
  profile.weights = parse_net(RandomNet(256, 4, true, 5, 3).with_policy(2).file());
  const auto search_with = [&](Isa isa) {
    const ForcedIsa forced(isa);
    EXPECT_EQ(selected_isa(), isa);
    ParallelSearch search(find_game("chess"), profile);
    std::vector<std::pair<uint64_t, Score>> results;
    for (const auto& game : testing::eventful_chess_games(0, 1)) {
      const GameRecord record(testing::chess_rules(), PackedState::of(game[0]));
      const SearchReport report = testing::run_search(search, record, testing::to_depth(5));
      results.emplace_back(report.nodes, report.lines[0].score);
    }
    return results;
  };
  const auto portable = search_with(Isa::kPortable);
  for (const Isa isa : {Isa::kAvx2, Isa::kAvx512, Isa::kVbmi2}) {
    if (!cpu_supports(isa)) continue;
    EXPECT_EQ(search_with(isa), portable) << isa_name(isa);
  }
}

TEST(NetFile, AFaultyOneIsRefusedWithItsNameAndTheCause) {
  RandomNet net(128, 2, true, 6, 4);
  const std::string good = net.file();
  const auto with_byte = [&](size_t offset, int value) {
    return std::string(good).replace(offset, 1, 1, static_cast<char>(value));
  };
  RandomNet unscaled = net;
  unscaled.scales[7] = 0;
  RandomNet too_sure = net.with_policy(1);
  too_sure.policy_moves.back() = 64;
  net.outputs.back() = 128;
  const std::pair<std::string, const char*> cases[] = {
      {"", "not a Foxhound net"},
      {with_byte(0, 'G'), "not a Foxhound net"},
      {good.substr(0, 63), "cut short"},
      {good.substr(0, good.size() - 1), "header calls for"},
      {good + '\0', "header calls for"},
      {with_byte(8, 3), "header calls for"},
      {with_byte(8, 4), "version 4"},
      {with_byte(12, 129), "header is damaged"},
      {with_byte(15, 128), "header is damaged"},
      {with_byte(16, 3), "header is damaged"},
      {with_byte(20, 2), "header is damaged"},
      {with_byte(28, 17), "header is damaged"},
      {with_byte(40, 4), "header is damaged"},
      {with_byte(40, good[40] ^ 1), "checksum"},
      {with_byte(64, good[64] ^ 1), "checksum"},
      {with_byte(good.size() - 1, good.back() ^ 64), "checksum"},
      {net.file(), "output weight"},
      {unscaled.file(), "a scale"},
      {too_sure.file(), "a move weight"},
  };
  const ScratchFolder folder;
  const auto load = [&] { return load_profile(find_game("chess"), folder.path("a.nnue")); };
  EXPECT_TRUE(is_refused("No such file", load));
  for (const auto& [contents, cause] : cases) {
    folder.write("a.nnue", contents);
    EXPECT_TRUE(is_refused(cause, load));
    EXPECT_TRUE(is_refused(in_quotes(folder.path("a.nnue")), load));
  }
  folder.write("a.nnue", good);
  EXPECT_NE(load().weights, nullptr);
  EXPECT_TRUE(is_refused("uses no net", [&] { find_game("fox-and-hounds").parse_weights(good); }));
}

}  // namespace
}  // namespace foxhound::chess
