#include "eval/registry/catalog.hpp"

#include <cerrno>
#include <cstring>
#include <fstream>

#include "engine/core/ordinary_file.hpp"
#include "engine/core/text.hpp"
#include "engine/mcts/tree_search.hpp"
#include "engine/search/node/worker_of.hpp"
#include "eval/chess/wide_board.hpp"
#include "eval/registry/games.hpp"

namespace foxhound {
namespace {

template <class Pairing>
class ModuleOf final : public GameModule {
 public:
  const Rules& rules() const override { return rules_of<G>(); }
  SearchStyle search_style() const override { return kStyleOf<G>; }

  std::shared_ptr<const Weights> built_in_weights(
      [[maybe_unused]] std::string_view name) const override {
    if constexpr (!kIsStateless) return Evaluator::built_in_weights(name);
    return nullptr;
  }

  std::shared_ptr<const Weights> parse_weights(
      [[maybe_unused]] std::string_view file_contents) const override {
    if constexpr (!kIsStateless) return Evaluator::parse_weights(file_contents);
    throw InputError(std::string(rules().name()) + " uses no net");
  }

  Score evaluate(const PackedState& state, [[maybe_unused]] const Profile& profile) const override {
    if constexpr (kIsStateless) {
      return Evaluator::evaluate(state.as<G>());
    } else {
      const auto position = state.as<G>();
      return Evaluator(profile.weights).evaluate(&position, 0);
    }
  }

  std::optional<Chances> chances(const PackedState& state, Score score) const override {
    if (is_proven_win(score)) return Chances{.win = Chances::kCertain};
    if (is_proven_loss(score)) return Chances{.loss = Chances::kCertain};
    if (!rules().has_moves(state)) return Chances{};
    if constexpr (requires { Evaluator::chances(state.as<G>(), score); })
      return Evaluator::chances(state.as<G>(), score);
    return std::nullopt;
  }

  std::unique_ptr<Worker> make_worker([[maybe_unused]] const Profile& profile) const override {
    if constexpr (!kStyleOf<G>.is_monte_carlo)
      return std::make_unique<WorkerOf<G, Evaluator>>(profile, selected_isa());
    return nullptr;
  }

  const MonteCarloSearch* monte_carlo() const override {
    return kStyleOf<G>.is_monte_carlo ? &go::tree_search() : nullptr;
  }

 private:
  using G = typename Pairing::State;
  using Evaluator = typename Pairing::Evaluator;
  static constexpr bool kIsStateless = StatelessEvaluator<Evaluator, G>;
};

std::string read_net_file(const std::string& path) {
  constexpr size_t kLargest = 64 << 20;
  refuse_pipe_or_device(path);
  std::ifstream file(path, std::ios::binary);
  std::string contents;
  for (char block[1 << 16]; file.read(block, sizeof block) || file.gcount() > 0;) {
    contents.append(block, file.gcount());
    if (contents.size() > kLargest) throw InputError("it is larger than 64 MiB");
  }
  if (!file.eof()) throw InputError(std::strerror(errno));
  return contents;
}

}  // namespace

std::span<const GameModule* const> all_games() {
  static const std::vector<const GameModule*> games = [] {
    std::vector<const GameModule*> list;
    for_each_game([&]<class Pairing>(Pairing) {
      static const ModuleOf<Pairing> game;
      list.push_back(&game);
    });
    return list;
  }();
  return games;
}

const GameModule& find_game(std::string_view name) {
  std::string names;
  for (const GameModule* game : all_games()) {
    if (equals_ignoring_case(game->rules().name(), name)) return *game;
    names += (names.empty() ? "" : ", ") + std::string(game->rules().name());
  }
  throw InputError("unknown game " + in_quotes(name) + "; the games are " + names);
}

Profile load_profile(const GameModule& game, const std::string& eval_file) {
  if (eval_file.empty() || eval_file == "default") return game.default_profile();
  Profile profile;
  profile.weights = game.built_in_weights(eval_file);
  if (profile.weights || eval_file == "none") return profile;
  try {
    profile.weights = game.parse_weights(read_net_file(eval_file));
  } catch (const InputError& error) {
    throw InputError("cannot use the net " + in_quotes(eval_file) + ": " + error.what());
  }
  return profile;
}

}  // namespace foxhound
