#include "tools/play/policy/training.hpp"

#include <future>

#include "book/io/output_file.hpp"
#include "eval/chess/net.hpp"
#include "eval/registry/catalog.hpp"

namespace foxhound {

PolicyReport train_policy(const PolicyTraining& training) {
  constexpr uint64_t kLeastRounds = 20;
  constexpr uint64_t kMostGamesInRound = 1500;
  Profile profile = load_profile(find_game("chess"), training.eval_file);
  const chess::Net* given = chess::net_in(profile.weights.get());
  if (given == nullptr || given->stands_for_turochamp())
    throw InputError("a policy needs a net to belong to");
  check_outputs({training.eval_file, training.book_file}, {training.output});
  std::vector<BookPosition> book;
  if (!training.book_file.empty())
    book = read_opening_book(LineReader(training.book_file), find_game("chess").rules());
  PolicyLearner learner(given->policy(), training.games.seed);
  WholeFile output(training.output, {"a net", chess::is_net_file});
  // With a policy in the searches, the next would learn mostly what that one misses.
  profile.weights = chess::parse_net(chess::net_file_with(*given, nullptr));

  const uint64_t total = training.games.count;
  const uint64_t round_size = clamped<uint64_t>(total / kLeastRounds, 1, kMostGamesInRound);
  const auto start_round = [&](uint64_t played) {
    PolicyGames games = training.games;
    games.book = book;
    games.count = lesser(round_size, total - played);
    games.seed = mix_bits(games.seed) + played;
    return std::async(std::launch::async, play_for_examples, profile, games);
  };
  PolicyReport report;
  auto playing = start_round(0);
  for (uint64_t played = 0; played < total; played += round_size) {
    training.show_progress(played);
    const std::vector<PolicyExample> examples = playing.get();
    if (played + round_size < total) playing = start_round(played + round_size);
    report.examples += examples.size();
    if (played + round_size >= total) report.last_round = learner.learn(examples, 0);
    learner.learn(examples, static_cast<float>(total - played) / static_cast<float>(total));
  }
  output.write(
      chess::net_file_with(*chess::net_in(profile.weights.get()), learner.quantised().get()));
  output.commit();
  return report;
}

}  // namespace foxhound
