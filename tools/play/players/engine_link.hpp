#pragma once

#include <thread>

#include "engine/core/text.hpp"
#include "tools/play/players/outside_engine.hpp"
#include "tools/process/child_process.hpp"

namespace foxhound {

// One run of an outside engine, from its greeting to `quit`. Every function throws Forfeit if the
// engine fails, and that ends the run.
class EngineLink {
 public:
  EngineLink(const PlayerSpec& spec, Patience patience);
  EngineLink(const EngineLink&) = delete;
  EngineLink& operator=(const EngineLink&) = delete;
  ~EngineLink();

  const EngineIntroduction& introduction() const { return introduction_; }
  const EngineOption* find_option(std::string_view name) const;
  // Throws InputError for an option that it lacks, or a value outside the option's range: either
  // would go unheard, and make the whole match measure something else.
  std::string option_command(const std::string& name, const std::string& value) const;

  // Each sets the time for the exchanges that follow. Overrunning a move's is a loss on time.
  void allow_answer();
  void allow_move(Milliseconds time);

  // Each of the lines ends in a line feed.
  void send(std::string_view lines);
  // The same, and it waits until the engine has dealt with them.
  void send_and_wait(const std::string& lines);
  // Returns the rest of the first line that starts with `wanted`, and shows `visit` those before.
  template <class Visit>
  std::string_view read_until(std::string_view wanted, Visit visit) {
    while (true) {
      std::string_view rest = read_line();
      const std::string_view word = take_word(rest);
      if (word == wanted) return rest;
      visit(word, rest);
    }
  }

  // Until the next send, another thread takes in what the engine says.
  void listen_in_background();

 private:
  std::string_view read_line();
  void check(ChildProcess::Status status);

  const PlayerSpec& spec_;
  Patience patience_;
  std::optional<ChildProcess> process_;
  EngineIntroduction introduction_;
  Clock::time_point deadline_;
  bool is_on_clock_ = false;
  bool has_failed_ = false;
  std::jthread listener_;
};

}  // namespace foxhound
