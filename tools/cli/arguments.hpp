// A subcommand's flags, and their checked values.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace foxhound::cluster {
class Leader;
}

namespace foxhound::cli {

inline constexpr int kExitOk = 0;
inline constexpr int kExitCheckFailed = 1;  // A check failed, or some record was bad.
inline constexpr int kExitUnusable = 2;     // The call or a file is unusable.

struct Flag {
  std::string_view name;         // Without the dashes.
  std::string_view placeholder;  // For its value in the help. Empty for a flag that takes none.
  std::string_view help;
  bool repeats = false;  // Whether it may be given more than once.
};

class Arguments;

struct Command {
  std::string_view name;
  std::string_view summary;
  // The words that are not flags, as in "GAME [SOLUTION]" or "FILE...". A call with more or fewer
  // is refused.
  std::string_view operands;
  std::vector<Flag> flags;
  // Returns the exit status. An exception is reported and gives kExitUnusable.
  int (*run)(const Arguments& arguments);
};

// The constructor and the accessors throw InputError, naming the flag.
class Arguments {
 public:
  // `words` starts with the command's name.
  Arguments(const Command& command, std::span<const char* const> words);

  // Under foxhound-mpi, it stands in for this process's own device.
  cluster::Leader* leader = nullptr;

  void set_default(std::string_view flag, const std::string& value) {
    values_.emplace(flag, std::vector{value});
  }

  bool has(std::string_view flag) const { return values_.contains(flag); }
  const std::vector<std::string>& operands() const { return operands_; }

  // Each is empty if the flag was not given.
  std::optional<std::string> text(std::string_view flag) const;
  std::vector<std::string> texts(std::string_view flag) const;
  std::optional<int64_t> integer(std::string_view flag, int64_t lowest, int64_t highest) const;
  std::optional<double> real(std::string_view flag, double lowest, double highest) const;
  // The index of the value among `choices`.
  std::optional<size_t> choice(std::string_view flag,
                               const std::vector<std::string_view>& choices) const;

 private:
  std::map<std::string, std::vector<std::string>, std::less<>> values_;
  std::vector<std::string> operands_;
};

std::string help_text(const Command& command);

}  // namespace foxhound::cli
