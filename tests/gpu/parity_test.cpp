#include <map>

#include "engine/core/random.hpp"
#include "engine/parity/generate.hpp"
#include "engine/parity/solve.hpp"
#include "gpu/parity/sweep_solver.hpp"
#include "tests/gpu/host_launcher.hpp"

namespace foxhound::gpu {
namespace {

constexpr ParityOptions kEveryParityMethod[] = {{parity::Algorithm::kZielonka, false},
                                                {parity::Algorithm::kZielonka, true},
                                                {parity::Algorithm::kStrategyIteration},
                                                {parity::Algorithm::kProgressMeasures}};

// Even wins where some choice of moves beats every choice of Odd's.
std::vector<uint8_t> winners_by_trying_all(const parity::Game& game) {
  const Vertex size = game.size();
  std::map<std::vector<Vertex>, std::vector<uint8_t>> odd_wins_against;
  std::vector<uint32_t> choices(size);
  for (Vertex carry = 0; carry < size;) {
    const auto next = [&](Vertex vertex) { return game.successors.of(vertex)[choices[vertex]]; };
    std::vector<Vertex> evens_moves;
    for (Vertex vertex = 0; vertex < size; ++vertex)
      evens_moves.push_back(game.owners[vertex] == 0 ? next(vertex) : 0);
    auto& odd_wins = odd_wins_against.try_emplace(evens_moves, size).first->second;
    for (Vertex start = 0; start < size; ++start) {
      uint32_t highest = 0;
      for (Vertex step = 0, at = start; step < 2 * size; ++step, at = next(at))
        highest = step < size ? 0 : std::max(highest, game.priorities[at]);
      odd_wins[start] |= highest % 2;
    }
    for (carry = 0; carry < size && ++choices[carry] == game.successors.of(carry).size();)
      choices[carry++] = 0;
  }
  std::vector<uint8_t> winners(size, 1);
  for (const auto& [moves, odd_wins] : odd_wins_against) {
    for (Vertex vertex = 0; vertex < size; ++vertex) winners[vertex] &= odd_wins[vertex];
  }
  return winners;
}

struct OnCpu final : ParitySolver {
  const std::string& device_name() const override { return name; }
  parity::Solution solve(const parity::Game& game, const ParityOptions& options) override {
    return parity::solve(game, options.algorithm);
  }

  std::string name = "the CPU";
};

class ParityTest : public OnBothDevices {
 protected:
  static std::vector<std::unique_ptr<ParitySolver>> solvers() {
    std::vector<std::unique_ptr<ParitySolver>> list;
    list.push_back(is_on_gpu() ? open_gpu_parity_solver(0)
                               : std::make_unique<SweepSolver<HostLauncher>>(0));
    if (!is_on_gpu()) list.push_back(std::make_unique<OnCpu>());
    return list;
  }

  static void expect_solved(ParitySolver& solver, const ParityOptions& options,
                            const parity::Game& game, const std::vector<uint8_t>& winners) {
    SCOPED_TRACE(solver.device_name() + ", algorithm " +
                 std::to_string(static_cast<int>(options.algorithm)));
    const parity::Solve solve = [&](const parity::Game& piece) {
      return solver.solve(piece, options);
    };
    for (const parity::Solution& solution : {solve(game), solve_in_pieces(game, solve)}) {
      ASSERT_EQ(solution.winners, winners);
      ASSERT_EQ(find_flaw(game, solution).value_or(parity::Flaw{}).what, "");
    }
  }
};

TEST_P(ParityTest, SmallGamesHaveTheWinnersOfTryingEveryStrategy) {
  const auto list = solvers();
  for (uint32_t seed = 0; seed < (is_on_gpu() ? 30 : 300) && !HasFailure(); ++seed) {
    const parity::Game game = parity::steady_game({1 + seed % 7, 1 + seed % 8, 1, 3, seed});
    const std::vector<uint8_t> winners = winners_by_trying_all(game);
    for (const auto& solver : list) {
      for (const ParityOptions& options : kEveryParityMethod)
        expect_solved(*solver, options, game, winners);
    }
  }
}

TEST_P(ParityTest, RandomGamesGetSolutionsThatVerify) {
  const auto list = solvers();
  for (uint32_t seed = 0; seed < 10 && !HasFailure(); ++seed) {
    const parity::RandomShape shape{150, 5, 1, 2 + seed % 3, seed};
    const parity::Game game = seed % 2 == 0 ? steady_game(shape) : clustered_game(shape);
    const std::vector<uint8_t> winners = solve_by_zielonka(game).winners;
    for (const auto& solver : list) {
      for (const ParityOptions& options : kEveryParityMethod)
        expect_solved(*solver, options, game, winners);
    }
  }
}

RUN_ON_BOTH_DEVICES(ParityTest);

TEST(ParityVerifier, AcceptsADamagedSolutionOnlyIfItIsStillRight) {
  Random random(1);
  int refused = 0;
  for (uint32_t seed = 0; seed < 1000; ++seed) {
    parity::Game game = parity::steady_game({2 + seed % 5, 6, 1, 3, seed});
    parity::Solution solution = solve_by_zielonka(game);
    const Vertex vertex = random.below(game.size());
    solution.winners[vertex] ^= seed % 2;
    solution.moves[vertex] =
        game.successors.of(vertex)[random.below(game.successors.of(vertex).size())];
    const bool is_accepted = !find_flaw(game, solution);
    refused += is_accepted ? 0 : 1;
    // With the winners right, the one changed move must keep them so when it is the only one left.
    bool is_right = seed % 2 == 0;
    for (const int player : {0, 1}) {
      parity::Game held{game.priorities, game.owners, {}};
      for (Vertex from = 0; from < game.size() && is_right; ++from) {
        const bool is_fixed = game.owners[from] == player && solution.winners[from] == player;
        for (const Vertex to : game.successors.of(from))
          held.successors.ends.push_back(is_fixed ? solution.moves[from] : to);
        held.successors.finish_vertex();
      }
      is_right = is_right && winners_by_trying_all(held) == solution.winners;
    }
    ASSERT_EQ(is_accepted, is_right) << seed;
  }
  EXPECT_GT(refused, 500);
}

}  // namespace
}  // namespace foxhound::gpu
