#include "tools/cli/program.hpp"

#include <algorithm>
#include <cstdio>
#include <iostream>
#include <mutex>
#include <new>

#include "engine/core/input_error.hpp"
#include "engine/core/platform.hpp"
#include "engine/core/text.hpp"
#include "protocol/console/conversation.hpp"
#include "tools/cli/commands.hpp"
#include "tools/cli/output.hpp"

namespace foxhound::cli {
namespace {

std::vector<Command> all_commands() {
  return {analyze_command(),
          bench_command(),
          book_make_command(),
          book_probe_command(),
          devices_command(),
          experiments_command(),
          genfens_command(),
          life_command(),
          life_bench_command(),
          match_command(),
          parity_generate_command(),
          parity_solve_command(),
          parity_verify_command(),
          perft_command(),
          review_command(),
          selfplay_command(),
          export_command(),
          import_command(),
          stream_command(),
          policy_command(),
          serve_command(),
          serve_load_command(),
          solve_command(),
          tournament_command(),
          tune_command()};
}

void print_overview() {
  constexpr size_t kNameWidth = 17;
  print_line("Foxhound plays and analyses chess and other board games, on the CPU and the GPU.\n");
  print_line(
      "Usage:\n  foxhound                  Speak UCI, UGI or GTP on standard input and output");
  print_line("  foxhound COMMAND [FLAGS]  Run a command; each takes --help");
  print_line("  foxhound --version\n\nCommands:");
  for (const Command& command : all_commands()) {
    std::string name(command.name);
    name.resize(std::max(kNameWidth, name.size() + 1), ' ');
    print_line("  " + name + std::string(command.summary));
  }
}

int run_command(std::span<const char* const> words) {
  std::vector<Command> commands = all_commands();
  // Backwards, so that a command of two words is tried before the one that it extends.
  std::ranges::reverse(commands);
  for (const Command& command : commands) {
    const std::vector<std::string_view> name = split_words(command.name);
    if (words.size() < name.size() || !std::equal(name.begin(), name.end(), words.begin()))
      continue;
    const Arguments arguments(command, words.subspan(name.size() - 1));
    if (!arguments.has("help")) return command.run(arguments);
    print(help_text(command));
    return kExitOk;
  }
  std::string names;
  std::string help;
  for (const Command& command : all_commands()) {
    if (!command.name.starts_with(std::string(words.front()) + ' ')) continue;
    names += (names.empty() ? "`" : " or `") + std::string(command.name) + '`';
    help += (help.empty() ? "" : "\n") + help_text(command);
  }
  if (!names.empty()) {
    if (words.size() != 2 || std::string_view(words[1]) != "--help")
      throw InputError("write " + names + "; each takes --help");
    print(help);
    return kExitOk;
  }
  throw InputError("there is no command " + in_quotes(words.front()) + "; see foxhound --help");
}

// OpenBench passes a command and its words as one argument.
int run_joined_command(std::span<const char* const> words) {
  const std::vector<std::string_view> parts = split_words(words.front());
  const std::vector<std::string> terminated(parts.begin(), parts.end());
  std::vector<const char*> all(terminated.size());
  std::ranges::transform(terminated, all.begin(), [](const auto& part) { return part.c_str(); });
  all.insert(all.end(), words.begin() + 1, words.end());
  return run_command(all);
}

int dispatch(std::span<const char* const> words) {
  const std::string_view first = words.empty() ? "" : words.front();
  if (words.empty()) {
    text::converse(std::cin, print_at_once);
  } else if (first == "--help" || first == "-h" || first == "help") {
    print_overview();
  } else if (first == "--version") {
    print_line("Foxhound " FOXHOUND_VERSION);
  } else if (first.starts_with("genfens ")) {
    return run_joined_command(words);
  } else {
    return run_command(words);
  }
  return kExitOk;
}

// Allocates nothing, as memory may be what is lacking.
void report_current_error() {
  const auto report = [](const char* cause) {
    static_cast<void>(std::fprintf(stderr, "foxhound: error: %s\n", cause));
  };
  try {
    throw;
  } catch (const OutputError& error) {
    // A reader that has seen enough, such as `head`, needs no message.
    if (error.code() != std::errc::broken_pipe) report(error.what());
  } catch (const std::bad_alloc&) {
    report("out of memory");
  } catch (const std::system_error& error) {
    const bool lacks_thread = error.code() == std::errc::resource_unavailable_try_again;
    report(lacks_thread ? "out of memory or threads; give fewer --threads" : error.what());
  } catch (const std::exception& error) {
    report(error.what());
  }
}

// For an exception that leaves any other thread. Files are written so that a kill does no harm.
[[noreturn]] void end_on_uncaught_error() {
  if (!std::current_exception()) std::abort();
  static std::mutex first_thread;
  first_thread.lock();
  report_current_error();
  std::_Exit(kExitUnusable);
}

}  // namespace

int run_reporting_errors(const std::function<int()>& work) {
  prepare_process();
  std::set_terminate(end_on_uncaught_error);
  try {
    const int status = work();
    flush_output();
    return status;
  } catch (...) {
    report_current_error();
  }
  return kExitUnusable;
}

int run_program(std::span<const char* const> words) {
  return run_reporting_errors([&] { return dispatch(words); });
}

}  // namespace foxhound::cli
