#include <algorithm>
#include <sstream>

#include "protocol/service/reporting/log.hpp"
#include "tools/cli/commands.hpp"
#include "tools/cli/common_flags.hpp"
#include "tools/cli/game_flags.hpp"
#include "tools/cli/output.hpp"
#include "tools/play/match/event.hpp"

namespace foxhound::cli {
namespace {

// False unless the text is just that many numbers, with commas between them.
template <class Number, size_t kCount>
bool read_number_list(std::string text, std::array<Number, kCount>& numbers) {
  std::ranges::replace(text, ',', ' ');
  std::istringstream words(text);
  for (Number& number : numbers) words >> number;
  std::string surplus;
  return !words.fail() && !(words >> surplus);
}

std::optional<Sprt> chosen_sprt(const Arguments& arguments) {
  const std::optional<std::string> bounds = arguments.text("sprt");
  if (!bounds) {
    for (const std::string flag : {"alpha", "beta", "sprt-model"}) {
      if (arguments.has(flag)) throw InputError("--" + flag + " needs --sprt");
    }
    return std::nullopt;
  }
  std::array<double, 2> elos{};
  if (!read_number_list(*bounds, elos) || elos[0] >= elos[1] || elos[0] < -Sprt::kLargestElo ||
      elos[1] > Sprt::kLargestElo) {
    throw InputError("--sprt is " + in_quotes(*bounds) +
                     ", not two rising numbers from -100 to 100, such as 0,5");
  }
  Sprt sprt{.elo0 = elos[0], .elo1 = elos[1]};
  sprt.alpha = arguments.real("alpha", 1e-9, 0.49).value_or(sprt.alpha);
  sprt.beta = arguments.real("beta", 1e-9, 0.49).value_or(sprt.beta);
  sprt.model = Sprt::Model(arguments.choice("sprt-model", {"normalized", "logistic"}).value_or(0));
  return sprt;
}

Pentanomial chosen_pentanomial(const Arguments& arguments) {
  const std::string text = arguments.text("pentanomial").value_or("");
  std::array<int64_t, 5> counts{};
  if (!read_number_list(text, counts) || std::ranges::min(counts) < 0 ||
      std::ranges::max(counts) > kMostGames) {
    throw InputError("--pentanomial is " + in_quotes(text) +
                     ", not five counts such as 1,8,20,9,2");
  }
  Pentanomial pairs{};
  std::ranges::copy(counts, pairs.begin());
  return pairs;
}

void add_statistics(Summary& summary, const Pentanomial& pairs, const std::optional<Sprt>& sprt) {
  constexpr std::string_view kVerdicts[] = {"undecided", "H0", "H1"};
  const Strength strength = estimate_strength(pairs);
  summary.count("games", 2 * count_pairs(pairs))
      .counts("pentanomial", pairs)
      .real("score", strength.score.value, 4)
      .real("score_error", strength.score.error, 4)
      .real("elo", strength.elo.value, 2)
      .real("elo_error", strength.elo.error, 2)
      .real("nelo", strength.normalized_elo.value, 2)
      .real("nelo_error", strength.normalized_elo.error, 2)
      .real("los", strength.likelihood_of_superiority, 4);
  if (!sprt) return;
  summary.real("llr", sprt->log_likelihood_ratio(pairs), 2)
      .real("llr_lower", sprt->lower_bound(), 2)
      .real("llr_upper", sprt->upper_bound(), 2)
      .word("verdict", kVerdicts[static_cast<int>(sprt->verdict(pairs))]);
}

std::string describe_standing(const Pentanomial& pairs, const std::optional<Sprt>& sprt) {
  const Estimate elo = estimate_strength(pairs).elo;
  return std::to_string(2 * count_pairs(pairs)) + " games, Elo " + with_decimals(elo.value, 1) +
         " +/- " + with_decimals(elo.error, 1) +
         (sprt ? ", LLR " + with_decimals(sprt->log_likelihood_ratio(pairs), 2) : "");
}

EventSettings match_settings(const Arguments& arguments) {
  const auto player = [&](const std::string& name) {
    return chosen_player(arguments, arguments.texts("each"), arguments.texts(name), name);
  };
  EventSettings settings = chosen_event(arguments, {player("first"), player("second")});
  settings.sprt = chosen_sprt(arguments);
  if (!arguments.has("games") && !arguments.has("seconds") && !settings.sprt) {
    throw InputError("give --games, --seconds or --sprt");
  }
  return settings;
}

int run_match(const Arguments& arguments) {
  Summary summary(arguments.has("json"));
  const std::optional<Sprt> sprt = chosen_sprt(arguments);
  if (arguments.has("pentanomial")) {
    add_statistics(summary, chosen_pentanomial(arguments), sprt);
    summary.print();
    return kExitOk;
  }
  const RunTimer timer;
  EventSettings settings = match_settings(arguments);
  const Openings openings = chosen_openings(arguments, 0);
  Event match(std::move(settings), openings, log_warning);
  const MatchScore& score = match.scores().front();
  const ProgressLine progress;
  const bool used_gpu = match.play(chosen_game(arguments),
                                   [&] { progress.show(describe_standing(score.pairs, sprt)); });
  progress.show("");

  add_statistics(summary, score.pairs, sprt);
  summary.count("wins", score.games[2])
      .count("draws", score.games[1])
      .count("losses", score.games[0])
      .counts("forfeits", score.forfeits)
      .word("device", used_gpu ? "gpu" : "cpu")
      .count("nodes", match.nodes())
      .real("seconds", timer.seconds(), 3)
      .print();
  return kExitOk;
}

}  // namespace

Command match_command() {
  return {"match", "Play pairs of games between two engines or settings, and report Elo", "",
          with_event_flags({
              {"first", "KEY=VALUE",
               "A setting of the first player: name, nodes, depth, tc, movetime, st, timemargin, "
               "option.NAME, eval-file, tunable.NAME; for an outside engine: engine, arg, dir, "
               "protocol, ponder, restart",
               true},
              {"second", "KEY=VALUE", "A setting of the second player", true},
              {"games", "N", "Games in the whole match; an even number"},
              {"sprt", "ELO0,ELO1", "Stop once a sequential test decides between these"},
              {"alpha", "P", "The test's chance of a false H1 (default: 0.05)"},
              {"beta", "P", "The test's chance of a false H0 (default: 0.05)"},
              {"sprt-model", "MODEL", "The bounds' Elo: normalized (the default) or logistic"},
              {"pentanomial", "A,B,C,D,E", "Play nothing, and report on these counts of pairs"},
          }),
          run_match};
}

}  // namespace foxhound::cli
