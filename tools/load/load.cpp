#include "tools/load/load.hpp"

#include <boost/asio/read.hpp>
#include <boost/asio/write.hpp>
#include <list>
#include <thread>
#include <utility>
#include "protocol/server/net/asio.hpp"

#include "engine/core/game_record.hpp"
#include "engine/core/platform.hpp"
#include "engine/core/text.hpp"
#include "engine/search/jobs/limits.hpp"
#include "protocol/service/reporting/log.hpp"
#include "tools/play/games/openings.hpp"

namespace foxhound::load {
namespace {

using namespace std::chrono_literals;

// A game in which the server plays both sides, with every answer checked.
class CheckedGame {
 public:
  CheckedGame(const Rules& rules, const Opening& opening);

  bool is_over(int64_t most_plies) const { return plies_ >= most_plies || record_.outcome(); }
  const std::string& position_command() const { return command_; }

  // True once the line was a `bestmove`. Throws InputError unless the whole line of play is legal
  // here, which another client's would seldom be.
  bool take_answer(std::string_view line);
  // The same, for the answer to `d`, which must end with this position.
  bool take_drawing(std::string_view line) const;

 private:
  void play(Move move);

  GameRecord record_;
  std::string command_ = "position startpos moves";
  int64_t plies_ = 0;
  Move announced_ = Move::kNone;
};

CheckedGame::CheckedGame(const Rules& rules, const Opening& opening) : record_(rules) {
  for (const Move move : opening.moves) play(move);
}

void CheckedGame::play(Move move) {
  command_.append(" ") += record_.rules().format_move(record_.state(), move, {});
  record_.play(move);
  ++plies_;
}

bool CheckedGame::take_answer(std::string_view line) {
  const Rules& rules = record_.rules();
  std::string_view words = line;
  if (take_word(words) == "bestmove") {
    const Move move = rules.parse_move(record_.state(), take_word(words));
    if (move != std::exchange(announced_, Move::kNone))
      throw InputError(in_quotes(line) + " does not follow a line that starts with its move");
    play(move);
    return true;
  }
  const size_t start = line.find(" pv ");
  if (!line.starts_with("info depth") || start == std::string_view::npos) {
    if (line.starts_with("info string") && !line.starts_with("info string refused")) return false;
    throw InputError("the server said " + in_quotes(line));
  }
  announced_ = Move::kNone;
  PackedState state = record_.state();
  for (const std::string_view word : split_words(line.substr(start + 4))) {
    const Move move = rules.parse_move(state, word);
    if (announced_ == Move::kNone) announced_ = move;
    rules.play(state, move);
  }
  return false;
}

bool CheckedGame::take_drawing(std::string_view line) const {
  if (line.starts_with("bestmove")) throw InputError("a bestmove came with no go");
  if (!line.starts_with("Fen:")) return false;
  if (trim(line.substr(4)) != record_.rules().format_position(record_.state()))
    throw InputError("the server has another position: " + in_quotes(line));
  return true;
}

asio::ip::tcp::endpoint endpoint_of(const Plan& plan) {
  boost::system::error_code error;
  const auto address = asio::ip::make_address(plan.address, error);
  if (error) throw InputError("--host " + in_quotes(plan.address) + " is not an IP address");
  return {address, plan.port};
}

Socket connected(asio::io_context& io, const Plan& plan, const std::string& greeting) {
  Socket socket(io);
  boost::system::error_code error;
  socket.connect(endpoint_of(plan), error);
  if (!error) socket.set_option(asio::ip::tcp::no_delay(true), error);
  if (!error) asio::write(socket, asio::buffer(greeting), error);
  if (!error) return socket;
  throw InputError("cannot reach " + plan.address + " port " + std::to_string(plan.port) + ": " +
                   error.message());
}

std::string greeting_of(const Plan& plan) {
  return (plan.token ? "auth " + *plan.token + "\n" : "") + "setoption name UCI_Variant value " +
         std::string(plan.rules.name()) + "\n";
}

// One thread's clients.
class Crowd {
 public:
  explicit Crowd(const Plan& plan) : plan_(plan) {}

  void add_player(const Opening& opening) {
    ++playing_;
    Client& client = clients_.emplace_back(connected(io_, plan_, greeting_of(plan_)));
    asio::co_spawn(io_, play(client, CheckedGame(plan_.rules, opening)), asio::detached);
  }

  void add_nuisance(int64_t kind) { asio::co_spawn(io_, annoy(kind), asio::detached); }

  void run() {
    if (playing_ == 0) return;
    asio::co_spawn(io_, watch(), asio::detached);
    io_.run();
  }

  Findings findings;

 private:
  struct Client {
    explicit Client(Socket opened) : socket(std::move(opened)) {}

    Socket socket;
    std::string unread;
    Clock::time_point asked = Clock::now();
  };

  // Passes each line of the answer to `take`, until that returns true.
  template <class Take>
  static Async<> ask(Client& client, std::string commands, Take take) {
    client.asked = Clock::now();
    co_await asio::async_write(client.socket, asio::buffer(commands), asio::use_awaitable);
    for (;;) {
      for (size_t end = 0; (end = client.unread.find('\n')) != std::string::npos;) {
        const bool is_last = take(std::string_view(client.unread).substr(0, end));
        client.unread.erase(0, end + 1);
        if (is_last) co_return;
      }
      char buffer[512];
      const size_t count =
          co_await client.socket.async_read_some(asio::buffer(buffer), asio::use_awaitable);
      client.unread.append(buffer, count);
    }
  }

  Async<> play(Client& client, CheckedGame game) {
    constexpr uint64_t kFaultsShown = 10;
    const std::string go = "\ngo nodes " + std::to_string(plan_.nodes) + "\n";
    const auto take_answer = [&game](std::string_view line) { return game.take_answer(line); };
    const auto take_drawing = [&game](std::string_view line) { return game.take_drawing(line); };
    try {
      while (!game.is_over(plan_.most_plies)) {
        co_await ask(client, game.position_command() + go, take_answer);
        findings.waits.push_back(std::chrono::duration<float>(Clock::now() - client.asked).count());
      }
      co_await ask(client, game.position_command() + "\nd\n", take_drawing);
      ++findings.games;
    } catch (const std::exception& error) {
      if (++findings.faults <= kFaultsShown)
        log_warning(std::string("a game failed: ") + error.what());
    }
    client.asked = Clock::time_point::max();
    if (--playing_ == 0) io_.stop();
  }

  // A server that has stopped answering must not hang the run.
  Async<> watch() {
    for (asio::steady_timer timer(io_);;) {
      timer.expires_after(5s);
      co_await timer.async_wait(asio::use_awaitable);
      for (Client& client : clients_) {
        if (client.asked < Clock::now() - 120s) client.socket.close();
      }
    }
  }

  // Each kind comes back for as long as the games go on.
  Async<> annoy(int64_t kind) {
    struct Habit {
      std::string_view line;
      int repeats;
      Milliseconds stay;
    };
    static constexpr Habit kHabits[] = {{"uci\n", 100'000, 5s},            // Never reads.
                                        {"go depth 40\n", 10'000, 500ms},  // Floods the queue.
                                        {"go infinite\n", 1, 200ms},       // Leaves in mid-search.
                                        {"position", 100'000, 500ms}};     // Never ends its line.
    const Habit& habit = kHabits[kind % std::ssize(kHabits)];
    std::string text = greeting_of(plan_);
    for (int i = 0; i < habit.repeats; ++i) text += habit.line;
    for (asio::steady_timer timer(io_);;) {
      Socket socket(io_);
      const asio::ip::tcp::endpoint server = endpoint_of(plan_);
      const auto [refused] = co_await socket.async_connect(server, kQuietly);
      if (!refused) co_await asio::async_write(socket, asio::buffer(text), kQuietly);
      timer.expires_after(habit.stay);
      co_await timer.async_wait(asio::use_awaitable);
    }
  }

  const Plan& plan_;
  asio::io_context io_{1};
  std::list<Client> clients_;
  int64_t playing_ = 0;
};

Findings play_round(const Plan& plan) {
  constexpr int kRandomPlies = 8;
  allow_most_open_files();
  const Openings openings(plan.rules, {}, kRandomPlies, plan.seed);
  std::vector<std::unique_ptr<Crowd>> crowds(plan.threads);
  for (auto& crowd : crowds) crowd = std::make_unique<Crowd>(plan);
  for (int64_t i = 0; i < plan.connections; ++i)
    crowds[i % plan.threads]->add_player(openings.at(i));
  for (int64_t i = 0; i < plan.nuisances; ++i) crowds[i % plan.threads]->add_nuisance(i);

  const Clock::time_point start = Clock::now();
  std::vector<std::jthread> threads(crowds.size());
  for (size_t i = 0; i < crowds.size(); ++i)
    threads[i] = std::jthread(&Crowd::run, crowds[i].get());
  threads.clear();
  Findings all;
  all.seconds = std::chrono::duration<double>(Clock::now() - start).count();
  for (const auto& crowd : crowds) {
    all.games += crowd->findings.games;
    all.faults += crowd->findings.faults;
    all.waits.insert(all.waits.end(), crowd->findings.waits.begin(), crowd->findings.waits.end());
  }
  std::ranges::sort(all.waits);
  return all;
}

uint64_t server_memory(const Plan& plan) {
  constexpr std::string_view kName = "\nprocess_resident_memory_bytes ";
  constexpr size_t kLongestAnswer = 1 << 20;
  asio::io_context io;
  Socket socket = connected(io, plan,
                            "GET /metrics HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer " +
                                plan.token.value_or("none") + "\r\n\r\n");
  std::string answer;
  asio::async_read(socket, asio::dynamic_buffer(answer, kLongestAnswer), asio::detached);
  io.run_for(10s);
  const size_t start = answer.find(kName);
  if (start == std::string::npos) return 0;
  std::string_view rest = std::string_view(answer).substr(start + kName.size());
  return parse_integer(take_word(rest)).value_or(0);
}

}  // namespace

uint64_t play_rounds(Plan plan, const std::function<void(int64_t round, const Findings&)>& report) {
  uint64_t faults = 0;
  for (int64_t round = 1; round <= plan.rounds; ++round, ++plan.seed) {
    Findings found = play_round(plan);
    found.server_bytes = server_memory(plan);
    report(round, found);
    faults += found.faults;
  }
  return faults;
}

}  // namespace foxhound::load
