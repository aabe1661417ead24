#pragma once

#include <memory>
#include <string>

#include "engine/search/table/tablebase.hpp"

namespace foxhound {

struct SharedTables {
  std::shared_ptr<const Tablebase> tablebase;  // Null if no table was found.
  std::string summary;
};

// As syzygy::open_tables, but all who name the same folders get the process's one set of tables.
// Any thread may call it.
SharedTables open_shared_tables(const std::string& folders, Warnings& warnings);

}  // namespace foxhound
