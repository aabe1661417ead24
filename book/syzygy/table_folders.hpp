#pragma once

#include <string>

#include "book/syzygy/table_file.hpp"
#include "engine/core/input_error.hpp"

namespace foxhound::syzygy {

// The sound tables in a list of folders, and a search path on which Fathom finds no others.
class TableFolders {
 public:
  // Names in `warnings` each folder and file that it skips. Throws InputError.
  TableFolders(std::string_view list, Warnings& warnings);
  TableFolders(const TableFolders&) = delete;
  TableFolders& operator=(const TableFolders&) = delete;
  ~TableFolders() { remove_links(); }

  const std::vector<TableFile>& tables() const { return tables_; }
  const std::string& search_path() const { return search_path_; }

 private:
  void add_folder(const std::string& folder, Warnings& warnings);
  void make_links();
  void remove_links();

  std::vector<TableFile> tables_;
  std::string search_path_;
  bool has_damage_ = false;
  std::filesystem::path links_;
};

}  // namespace foxhound::syzygy
