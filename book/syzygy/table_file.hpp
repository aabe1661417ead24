// What a table's name and header say. Fathom trusts every byte, so each file is checked first.
#pragma once

#include <filesystem>
#include <optional>
#include <string_view>
#include <vector>

#include "engine/games/chess/types.hpp"

namespace foxhound::syzygy {

// The men of a table. The side that its name gives first is White.
using Material = std::vector<chess::Piece>;

// From a name such as KRPvKR.
std::optional<Material> parse_material(std::string_view name);

// In any order, and with either side as White.
bool is_same_material(const Material& a, const Material& b);

struct TableFile {
  std::filesystem::path path;
  Material material;
  bool holds_distances = false;  // A .rtbz file, and not a .rtbw.
  bool has_wide_map = false;     // Its distances are 16-bit numbers. check_table() sets it.
};

// Reads the header, and the indexes of all but large files, yet not the compressed values. Throws
// InputError, saying what is wrong.
void check_table(TableFile& table);

}  // namespace foxhound::syzygy
