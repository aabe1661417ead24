// A match's score, and the file from which a stopped match resumes.
#pragma once

#include "book/io/state_file.hpp"
#include "tools/play/match/statistics.hpp"

namespace foxhound {

struct MatchScore {
  Pentanomial pairs = {};
  std::array<uint64_t, 3> games = {};     // The first player's losses, draws and wins.
  std::array<uint64_t, 2> forfeits = {};  // By player.

  bool operator==(const MatchScore&) const = default;
};

using MatchIdentity = RunIdentity;

// Both functions throw InputError.
class MatchStateFile {
 public:
  MatchStateFile(std::string path, const MatchIdentity& identity);

  // No games if there is no file yet. Refuses a file that is foreign, damaged or another match's.
  MatchScore load() const;
  // A kill at any moment leaves the old state or the new.
  void save(MatchScore score) const;

 private:
  StateFile file_;
};

}  // namespace foxhound
