#include <algorithm>
#include <cstdlib>

#include "engine/core/text.hpp"
#include "protocol/server/net/server.hpp"
#include "tools/cli/batch_flags.hpp"
#include "tools/cli/commands.hpp"
#include "tools/cli/common_flags.hpp"
#include "tools/cli/output.hpp"
#include "tools/load/load.hpp"

namespace foxhound::cli {
namespace {

constexpr Flag kTokenFlag{"token", "TEXT",
                          "What clients must give (default: $FOXHOUND_TOKEN, or none)"};
constexpr int64_t kMostConnections = 1'000'000;

std::optional<std::string> chosen_token(const Arguments& arguments) {
  std::optional<std::string> token = arguments.text(kTokenFlag.name);
  if (const char* variable = std::getenv("FOXHOUND_TOKEN"); !token && variable != nullptr)
    token = variable;
  const auto is_plain = [](char letter) { return letter > ' ' && letter <= '~'; };
  if (token && (token->empty() || !std::ranges::all_of(*token, is_plain)))
    throw InputError("the token must be one word of ASCII");
  return token;
}

uint16_t chosen_port(const Arguments& arguments) {
  constexpr int64_t kUsualPort = 8080;
  return static_cast<uint16_t>(arguments.integer("port", 0, UINT16_MAX).value_or(kUsualPort));
}

server::ServerOptions server_options(const Arguments& arguments) {
  server::ServerOptions options;
  options.address = arguments.text("host").value_or(options.address);
  options.port = chosen_port(arguments);
  options.most_connections =
      arguments.integer("max-connections", 1, kMostConnections).value_or(options.most_connections);
  options.access = {chosen_token(arguments), arguments.texts("allow-host"),
                    arguments.texts("allow-origin")};
  options.services.threads = chosen_threads(arguments);
  options.services.gpus = chosen_gpus(arguments);
  if (const auto time = arguments.integer("max-movetime", 1, 24 * 3600 * 1000))
    options.services.longest_search = Milliseconds(*time);
  options.services.syzygy = arguments.text(kSyzygyFlag.name);
  options.services.open_batches = [device = chosen_devices(arguments)](const GameModule& game,
                                                                       const Job& largest) {
    return open_runner_on(device, game, {game.default_profile()}, largest);
  };
  return options;
}

int run_serve(const Arguments& arguments) {
  run_server(server_options(arguments),
             [](const std::string& address) { print_line_at_once("listening on " + address); });
  return kExitOk;
}

int run_serve_load(const Arguments& arguments) {
  load::Plan plan{chosen_game(arguments).rules(), arguments.text("host").value_or("127.0.0.1"),
                  chosen_port(arguments), chosen_token(arguments)};
  const auto read = [&](std::string_view flag, int64_t& value, int64_t lowest) {
    value = arguments.integer(flag, lowest, kMostConnections).value_or(value);
  };
  read("connections", plan.connections, 1);
  read("nuisances", plan.nuisances, 0);
  read("nodes", plan.nodes, 1);
  read("max-plies", plan.most_plies, 1);
  plan.threads = static_cast<int>(arguments.integer("threads", 1, 64).value_or(1));
  plan.seed = chosen_seed(arguments);
  plan.rounds = arguments.integer("rounds", 1, 1000).value_or(plan.rounds);
  const uint64_t faults = load::play_rounds(plan, [&](int64_t round, const load::Findings& found) {
    Summary(arguments.has(kJsonFlag.name))
        .count("round", round)
        .count("games", found.games)
        .count("moves", found.waits.size())
        .count("faults", found.faults)
        .real("seconds", found.seconds, 3)
        .real("moves_per_second", static_cast<double>(found.waits.size()) / found.seconds, 0)
        .real("median_ms", 1000 * found.wait_at(0.5), 1)
        .real("p99_ms", 1000 * found.wait_at(0.99), 1)
        .real("server_mib", static_cast<double>(found.server_bytes) / (1 << 20), 1)
        .print();
    flush_output();
  });
  return faults == 0 ? kExitOk : kExitCheckFailed;
}

}  // namespace

Command serve_command() {
  return {
      "serve", "Serve the text protocol, batch analysis and a web page", "",
      with_device_flags(kGpuIdsFlag,
                        {{"port", "N", "0 takes a free one (default: 8080)"},
                         {"host", "ADDRESS",
                          "Where to listen; any but loopback needs a token (default: 127.0.0.1)"},
                         kTokenFlag,
                         {"allow-host", "NAME", "Accept this name for the server in HTTP", true},
                         {"allow-origin", "URL", "Accept requests from this site's pages", true},
                         {"max-connections", "N", "Refuse more (default: 10000)"},
                         {"max-movetime", "MS", "End any search after this long (default: 60000)"},
                         kSyzygyFlag}),
      run_serve};
}

Command serve_load_command() {
  return {
      "serve load",
      "Play many games at once against a server, and check and time its answers",
      "",
      {{"port", "N", "The server's (default: 8080)"},
       {"host", "ADDRESS", "The server's (default: 127.0.0.1)"},
       kTokenFlag,
       {"connections", "N", "Each plays one game a round (default: 5000)"},
       {"nodes", "N", "For each move (default: 5000)"},
       {"max-plies", "N", "End a game after this many (default: 400)"},
       {"rounds", "N", "How many (default: 1)"},
       {"nuisances", "N", "More clients, which stall, flood, or leave in mid-search (default: 0)"},
       {"threads", "N", "For the clients (default: 1)"},
       kGameFlag,
       kSeedFlag,
       kJsonFlag},
      run_serve_load};
}

}  // namespace foxhound::cli
