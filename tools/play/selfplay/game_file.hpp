// A game file is a header, then checksummed blocks of whole games. docs/selfplay.md gives the
// layout.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "book/io/byte_stream.hpp"
#include "book/io/output_file.hpp"
#include "engine/core/rules.hpp"
#include "tools/play/games/openings.hpp"
#include "tools/play/games/played_game.hpp"

namespace foxhound {

// The contents of the blocks. Keeps the opening, the moves with their scores, and the result.
class GameCodec {
 public:
  explicit GameCodec(const Rules& rules) : rules_(rules) {}

  void append(const PlayedGame& game, std::string& bytes) const;

  // Removes the first game from `bytes`. Throws InputError, but does not check the moves.
  void take(std::string_view& bytes, PlayedGame& game) const;

 private:
  const Rules& rules_;
  PackedState start_ = rules_.start();
  std::string start_text_ = rules_.format_position(start_);
};

inline constexpr std::string_view kGameFileMagic = "FOXHGAME";
inline constexpr size_t kLargestBlockBytes = size_t{1} << 20;

struct GameBlock {
  std::string games;
  uint64_t openings_used = 0;  // By all runs so far. The next run starts from this number.
};

std::string encode_file_header(std::string_view game_name);
std::string encode_block(const GameBlock& block);

class BlockReader {
 public:
  // Throws InputError unless it is a game file of this version.
  BlockReader(std::unique_ptr<ByteStream> stream, Warn warn);

  const std::string& file_name() const { return stream_->name(); }
  const std::string& game_name() const { return game_name_; }

  // Nothing at the end. It skips damage, with a warning that says where.
  std::optional<GameBlock> next();

  uint64_t damaged_stretches() const { return damaged_stretches_; }
  // At the end: where a last block starts that was only partly written.
  std::optional<uint64_t> torn_tail() const { return torn_tail_; }

 private:
  enum class Found { kBlock, kStartOfBlock, kDamage };

  Found inspect();
  void report_damage(uint64_t from, uint64_t to);
  // The next `count` bytes, or fewer at the end.
  std::string_view peek(size_t count);
  void skip(size_t count);

  std::unique_ptr<ByteStream> stream_;
  Warn warn_;
  std::string game_name_;
  std::string buffer_;
  size_t used_ = 0;      // Of the buffer.
  uint64_t offset_ = 0;  // In the file.
  uint64_t damaged_stretches_ = 0;
  std::optional<uint64_t> torn_tail_;
};

// Appends games to a game file, which it creates if need be.
class GameWriter {
 public:
  // Cuts off a torn tail. Throws InputError, and changes nothing, if the file holds anything but
  // games by these rules.
  GameWriter(const std::string& path, const Rules& rules, const Warn& warn);

  // Each call gives a number that no game in the file has had.
  uint64_t take_opening_number() { return block_.openings_used++; }

  // The game may wait for the next flush().
  void add(const PlayedGame& game);
  void flush();

  uint64_t bytes_written() const { return bytes_written_; }
  bool found_damage() const { return found_damage_; }

 private:
  void resume(const std::string& path, const Rules& rules, const Warn& warn);

  GameCodec codec_;
  AppendFile file_;
  GameBlock block_;
  uint64_t bytes_written_ = 0;
  bool found_damage_ = false;
};

}  // namespace foxhound
