// Life patterns and rules as text.
#pragma once

#include <optional>

#include "engine/core/input_error.hpp"
#include "engine/core/text.hpp"
#include "engine/life/field.hpp"

namespace foxhound::life {

struct Pattern {
  World world;
  Field field;
  int64_t generation = 0;
};

struct PatternOptions {
  std::optional<World> world{};  // In place of the file's.
  int64_t most_cells = kMostCells;
};

// Rule strings such as B3/S23:T100,70. Throws InputError.
World parse_world(std::string_view text);
std::string world_text(const World& world);

// Reads RLE, plaintext, Life 1.05 or Life 1.06, whichever the content is. Throws InputError.
Pattern read_pattern(const TextSource& lines, const PatternOptions& options, Warnings& warnings);

// With its place and generation, so that reading it gives the same pattern.
std::string rle_of(const Pattern& pattern);

}  // namespace foxhound::life
