// The small file of counts from which a stopped run resumes.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <utility>
#include <vector>

namespace foxhound {

// All that must stay the same for work to belong to one run: one-word names, with any text.
using RunIdentity = std::vector<std::pair<std::string, std::string>>;

// Every function throws InputError.
class StateFile {
 public:
  struct Kind {
    std::string format;  // The file's first word.
    std::string version;
    std::string run;  // For messages, such as "a match".
  };

  struct Row {
    std::string name;
    std::span<uint64_t> counts;
  };

  StateFile(std::string path, Kind kind, const RunIdentity& identity);

  // False if there is no file yet. Refuses a file that is foreign, damaged or another run's.
  bool load(const std::vector<Row>& rows) const;
  // A kill at any moment leaves the old state or the new.
  void save(const std::vector<Row>& rows) const;

 private:
  std::string encode(const std::vector<Row>& rows) const;

  std::string path_;
  Kind kind_;
  std::vector<std::string> setting_lines_;
};

}  // namespace foxhound
