#pragma once

#include "book/syzygy/syzygy.hpp"

namespace foxhound {

// As syzygy::open_tables, but all who name the same folders get the process's one set of tables.
// Any thread may call it.
syzygy::OpenedTables open_shared_tables(const std::string& folders, Warnings& warnings);
// The same for --syzygy: it logs what it finds, and throws InputError if the game has no table.
syzygy::OpenedTables open_required_tables(const std::string& folders, const Rules& rules);

}  // namespace foxhound
