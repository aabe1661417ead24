#include "tools/play/selfplay/game_writer.hpp"

namespace foxhound {

GameWriter::GameWriter(const std::string& path, const Rules& rules, const Warn& warn)
    : codec_(rules), file_(path, {"a Foxhound game file", [](std::string_view start) {
                                    return start.starts_with(kGameFileMagic);
                                  }}) {
  if (file_.size() == 0) {
    file_.write(encode_file_header(rules.name()));
  } else {
    resume(path, rules, warn);
  }
}

void GameWriter::resume(const std::string& path, const Rules& rules, const Warn& warn) {
  BlockReader reader(open_file(path), warn);
  if (reader.game_name() != rules.name()) {
    throw InputError(reader.file_name() + " holds games of " + in_quotes(reader.game_name()) +
                     ", not " + std::string(rules.name()));
  }
  while (const std::optional<GameBlock> block = reader.next()) {
    block_.openings_used = greater(block_.openings_used, block->openings_used);
  }
  found_damage_ = reader.damaged_stretches() != 0;
  if (const std::optional<uint64_t> tail = reader.torn_tail()) {
    file_.cut(*tail);
    warn(reader.file_name() + " ended with a partly written block, which was cut off");
  }
}

void GameWriter::add(const PlayedGame& game) {
  // Damage loses a whole block, so they are small. The longest game still fits after this many.
  constexpr size_t kUsualBlockBytes = size_t{64} * 1024;
  codec_.append(game, block_.games);
  if (block_.games.size() >= kUsualBlockBytes) flush();
}

void GameWriter::flush() {
  if (block_.games.empty()) return;
  const std::string bytes = encode_block(block_);
  file_.write(bytes);
  bytes_written_ += bytes.size();
  block_.games.clear();
}

}  // namespace foxhound
