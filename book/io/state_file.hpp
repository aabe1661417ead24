// The small file of counts from which a stopped run resumes.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "book/io/output_file.hpp"

namespace foxhound {

// All that must stay the same for work to belong to one run: one-word names, with any text. For an
// input, a net or an engine, that is its fingerprint_of_file().
using RunIdentity = std::vector<std::pair<std::string, std::string>>;

// Locked against other runs while any copy lives. Every function throws InputError.
class StateFile {
 public:
  struct Kind {
    std::string format;  // The file's first word.
    int version;         // The one written. Those from 1 up to it are read.
    std::string run;     // For messages, such as "a match".
  };

  // No row has a setting's name.
  struct Row {
    std::string name;
    std::span<uint64_t> counts;
  };

  struct Stored {
    int version = 0;                   // Zero if there is no file yet.
    std::vector<std::string> changed;  // The settings that differ from this run's.
  };

  StateFile(std::string path, Kind kind, const RunIdentity& identity);

  // Fills the rows, and refuses a foreign or damaged file. In a file of an earlier version, rows
  // that it lacks keep their values, and settings that only one side has are not compared.
  Stored read(const std::vector<Row>& rows) const;
  // The same, but it also refuses changed settings. False if there is no file yet.
  bool load(const std::vector<Row>& rows) const;
  // A kill at any moment leaves the old state or the new.
  void save(const std::vector<Row>& rows) const;

 private:
  std::string path_;
  Kind kind_;
  std::vector<std::pair<std::string, uint64_t>> settings_;  // Each with its text's checksum.
  std::shared_ptr<WholeFile> file_;
};

}  // namespace foxhound
