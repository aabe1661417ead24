// Syzygy endgame tables for chess, read through Fathom.
#pragma once

#include <memory>

#include "engine/search/table/tablebase.hpp"

namespace foxhound::syzygy {

struct OpenedTables {
  std::shared_ptr<const Tablebase> tablebase;  // Null if no table was found.
  std::string summary;
};

// `folders` are separated as in PATH. Each folder and file that it skips is named in `warnings`.
// Throws InputError in a build without Fathom, and while other tables are open in this process.
OpenedTables open_tables(std::string_view folders, Warnings& warnings);

}  // namespace foxhound::syzygy
