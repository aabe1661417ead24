// OpenBench's request for openings: genfens N seed S book FILE|None [extra words], then `quit`.
#include <charconv>
#include <limits>

#include "engine/core/text.hpp"
#include "eval/registry/catalog.hpp"
#include "tools/cli/commands.hpp"
#include "tools/cli/game_flags.hpp"
#include "tools/cli/output.hpp"

namespace foxhound::cli {
namespace {

struct FenRequest {
  uint64_t count = 0;
  uint64_t seed = 1;
  std::optional<std::string> book;
  std::optional<int> plies;
};

// Seeds use all 64 bits.
uint64_t unsigned_operand(const std::string& name, std::string_view word, uint64_t highest) {
  uint64_t value = 0;
  const char* end = word.data() + word.size();
  const auto [stop, error] = std::from_chars(word.data(), end, value);
  if (error == std::errc{} && stop == end && value <= highest) return value;
  throw InputError(name + " is " + in_quotes(word) + ", not a whole number from 0 to " +
                   std::to_string(highest));
}

FenRequest parse_fen_request(std::span<const std::string> words) {
  constexpr uint64_t kMostPlies = 1000;
  FenRequest request;
  request.count = unsigned_operand("N", words.front(), kMostGames);
  for (words = words.subspan(1); !words.empty(); words = words.subspan(2)) {
    const std::string& name = words.front();
    if (name == "quit" && words.size() == 1) break;
    if (name != "seed" && name != "book" && name != "plies")
      throw InputError(in_quotes(name) + " is not seed, book or plies");
    if (words.size() == 1) throw InputError(name + " needs a value");
    if (name == "seed") {
      request.seed = unsigned_operand(name, words[1], std::numeric_limits<uint64_t>::max());
    } else if (name == "plies") {
      request.plies = static_cast<int>(unsigned_operand(name, words[1], kMostPlies));
    } else if (!equals_ignoring_case(words[1], "None")) {
      request.book = words[1];
    }
  }
  return request;
}

int run_genfens(const Arguments& arguments) {
  constexpr int kPliesFromStart = 8;
  constexpr int kPliesAfterBook = 4;
  const FenRequest request = parse_fen_request(arguments.operands());
  const Rules& rules = find_game("chess").rules();
  const Openings openings(rules,
                          request.book ? read_opening_book(LineReader(*request.book), rules)
                                       : std::vector<BookPosition>{},
                          request.plies.value_or(request.book ? kPliesAfterBook : kPliesFromStart),
                          request.seed);
  for (uint64_t number = 0; number < request.count; ++number)
    print_line("info string genfens " + rules.format_position(openings.position_at(number)));
  return kExitOk;
}

}  // namespace

Command genfens_command() {
  return {"genfens",
          "Print random chess openings for OpenBench",
          "N [seed S] [book FILE|None] [plies P] [quit]",
          {},
          run_genfens};
}

}  // namespace foxhound::cli
