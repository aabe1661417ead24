#pragma once

#include <optional>

#include "book/polyglot/polyglot_book.hpp"
#include "engine/core/random.hpp"

namespace foxhound {

// The opening book that a session plays from.
class OwnBook {
 public:
  OwnBook();

  void set_enabled(bool is_enabled) { is_enabled_ = is_enabled; }
  // An empty path means no book. Throws InputError, and then the old book stays.
  void set_file(const std::string& path, Warnings& warnings);

  // A move drawn at random by weight from `allowed`, where empty means all. Nothing out of book.
  std::optional<Move> choose(const GameRecord& game, std::span<const Move> allowed);

 private:
  bool is_enabled_ = false;
  std::optional<polyglot::Book> book_;
  Random random_;
};

}  // namespace foxhound
