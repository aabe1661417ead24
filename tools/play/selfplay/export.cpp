#include "tools/play/selfplay/export.hpp"

#include <deque>
#include <future>

#include "book/io/output_file.hpp"
#include "engine/games/chess/notation.hpp"
#include "eval/registry/catalog.hpp"
#include "tools/play/selfplay/game_file.hpp"
#include "tools/play/selfplay/training_record.hpp"

namespace foxhound {
namespace {

struct ConvertedBlocks {
  std::string output;
  ExportSummary counts;
  std::vector<std::string> faults;
};

// One thread's work on some blocks.
class BlockConverter {
 public:
  BlockConverter(const Rules& rules, const ExportSettings& settings)
      : rules_(rules), settings_(settings) {}

  ConvertedBlocks convert(const std::vector<std::string>& blocks, size_t bytes) {
    // No position takes under three bytes, so binary output never moves.
    done_.output.reserve(bytes / 3 * sizeof(TrainingRecord));
    for (const std::string& block : blocks) convert_block(block);
    return std::move(done_);
  }

 private:
  void convert_block(std::string_view bytes) {
    const size_t good_bytes = done_.output.size();
    const ExportSummary good_counts = done_.counts;
    try {
      while (!bytes.empty()) {
        codec_.take(bytes, game_);
        convert_game();
      }
    } catch (const InputError& error) {
      done_.output.resize(good_bytes);
      done_.counts = good_counts;
      done_.faults.emplace_back(error.what());
    }
  }

  void convert_game() {
    PackedState state = game_.opening.start;
    for (const Move move : game_.opening.moves) rules_.play(state, checked(state, move));
    for (const PlayedPly& ply : game_.plies) {
      const Move move = checked(state, ply.move);
      if (!settings_.filter ||
          !(is_proven(ply.score) || rules_.in_check(state) || rules_.is_noisy(state, move))) {
        settings_.format == ExportFormat::kText ? add_line(state, ply) : add_record(state, ply);
      }
      rules_.play(state, move);
    }
    ++done_.counts.games;
    done_.counts.positions += game_.plies.size();
  }

  Move checked(const PackedState& state, Move move) const {
    if (!rules_.is_legal(state, move)) throw InputError("a game holds an illegal move");
    return move;
  }

  void add_line(const PackedState& state, const PlayedPly& ply) {
    constexpr std::string_view kResults[] = {" | 0.0\n", " | 0.5\n", " | 1.0\n"};
    const Score score = rules_.side(state) == Side::kFirst ? ply.score : -ply.score;
    done_.output.append(rules_.format_position(state)).append(" | ");
    done_.output.append(std::to_string(points(score)));
    done_.output.append(kResults[half_points(game_.result, Side::kFirst)]);
    ++done_.counts.written;
  }

  void add_record(const PackedState& state, const PlayedPly& ply) {
    const auto position = state.as<chess::Position>();
    if (count_bits(position.occupied()) > TrainingRecord::kMostMen) return;
    const auto record = TrainingRecord::of(position, ply.score, game_.result);
    if (settings_.format == ExportFormat::kBullet) {
      done_.output += bullet_bytes(record);
    } else {
      done_.output.append(reinterpret_cast<const char*>(&record), sizeof(record));
    }
    ++done_.counts.written;
  }

  const Rules& rules_;
  const ExportSettings& settings_;
  GameCodec codec_{rules_};
  PlayedGame game_;
  ConvertedBlocks done_;
};

class FileExporter {
 public:
  FileExporter(const ExportSettings& settings, const std::function<void(std::string_view)>& write,
               const Warn& warn)
      : settings_(settings), write_(write), warn_(warn) {}

  void export_file(const std::string& path) {
    BlockReader reader(decompressed(open_file(path)), warn_);
    settle_game(reader);
    while (start_task(reader)) {
      if (tasks_.size() >= static_cast<size_t>(settings_.threads)) finish_task(reader);
    }
    while (!tasks_.empty()) finish_task(reader);
    summary_.damaged += reader.damaged_stretches();
    if (reader.torn_tail()) {
      warn_(reader.file_name() + " ends with a partly written block, which is skipped");
    }
  }

  const ExportSummary& summary() const { return summary_; }

 private:
  void settle_game(const BlockReader& reader) {
    const std::string holds =
        reader.file_name() + " holds games of " + in_quotes(reader.game_name());
    if (rules_ != nullptr && rules_->name() != reader.game_name()) {
      throw InputError(holds + ", unlike the files before it");
    }
    if (settings_.format != ExportFormat::kText &&
        reader.game_name() != Notation<chess::Position>::kName) {
      throw InputError(holds + ", but the binary formats are for chess");
    }
    rules_ = &find_game(reader.game_name()).rules();
  }

  bool start_task(BlockReader& reader) {
    constexpr size_t kTaskBytes = size_t{256} * 1024;
    std::vector<std::string> blocks;
    size_t bytes = 0;
    while (bytes < kTaskBytes) {
      std::optional<GameBlock> block = reader.next();
      if (!block) break;
      bytes += block->games.size();
      blocks.push_back(std::move(block->games));
    }
    if (blocks.empty()) return false;
    tasks_.push_back(std::async(std::launch::async, [this, bytes, work = std::move(blocks)] {
      return BlockConverter(*rules_, settings_).convert(work, bytes);
    }));
    return true;
  }

  void finish_task(const BlockReader& reader) {
    const ConvertedBlocks done = tasks_.front().get();
    tasks_.pop_front();
    write_(done.output);
    summary_.games += done.counts.games;
    summary_.positions += done.counts.positions;
    summary_.written += done.counts.written;
    summary_.damaged += done.faults.size();
    for (const std::string& fault : done.faults) {
      warn_(reader.file_name() + ": " + fault + "; its block is skipped");
    }
  }

  const ExportSettings& settings_;
  const std::function<void(std::string_view)>& write_;
  const Warn& warn_;
  const Rules* rules_ = nullptr;
  ExportSummary summary_;
  std::deque<std::future<ConvertedBlocks>> tasks_;  // Last, so that they end before the rest does.
};

bool is_export(std::string_view start) {
  const std::string_view line = start.substr(0, start.find_first_of("\r\n"));
  return is_training_file(start) || is_bullet_file(start) || line.ends_with(" | 0.0") ||
         line.ends_with(" | 0.5") || line.ends_with(" | 1.0");
}

}  // namespace

ExportSummary export_positions(std::span<const std::string> paths, const ExportSettings& settings,
                               const std::function<void(std::string_view)>& write,
                               const Warn& warn) {
  FileExporter exporter(settings, write, warn);
  for (const std::string& path : paths) exporter.export_file(path);
  return exporter.summary();
}

ExportSummary export_to_file(std::span<const std::string> paths, const ExportSettings& settings,
                             const std::string& output, const Warn& warn) {
  const bool is_binary = settings.format == ExportFormat::kBinary;
  check_outputs({paths.begin(), paths.end()}, {output});
  WholeFile file(output, {"an export", is_export});
  if (is_binary) file.write(encode_training_header(0));
  const ExportSummary summary = export_positions(
      paths, settings, [&](std::string_view bytes) { file.write(bytes); }, warn);
  if (is_binary) {
    file.rewind();
    file.write(encode_training_header(summary.written));
  }
  file.commit();
  return summary;
}

}  // namespace foxhound
