#include "book/io/state_file.hpp"
#include "engine/core/stopwatch.hpp"
#include "protocol/service/reporting/log.hpp"
#include "tools/perft/perft_tasks.hpp"

namespace foxhound {
namespace {

// A state file holds 64-bit counts.
struct CheckpointCounts {
  uint64_t plan = 0;
  uint64_t subtrees = 0;
  std::vector<uint64_t> low_sums{};
  std::vector<uint64_t> high_sums{};

  std::vector<StateFile::Row> rows() {
    return {{"plan", {&plan, 1}},
            {"subtrees", {&subtrees, 1}},
            {"sums", low_sums},
            {"high-sums", high_sums}};
  }
};

std::optional<PerftCheckpoint> load_checkpoint(const StateFile& file, size_t sums) {
  CheckpointCounts counts{0, 0, std::vector<uint64_t>(sums), std::vector<uint64_t>(sums)};
  if (!file.load(counts.rows())) return std::nullopt;
  PerftCheckpoint checkpoint{counts.plan, counts.subtrees, {}};
  for (size_t i = 0; i < sums; ++i)
    checkpoint.sums.push_back(LeafCount{counts.high_sums[i]} << 64 | counts.low_sums[i]);
  return checkpoint;
}

void save_checkpoint(const StateFile& file, const PerftCheckpoint& checkpoint) {
  CheckpointCounts counts{checkpoint.plan, checkpoint.subtrees_done};
  for (const LeafCount sum : checkpoint.sums) {
    counts.low_sums.push_back(static_cast<uint64_t>(sum));
    counts.high_sums.push_back(static_cast<uint64_t>(sum >> 64));
  }
  file.save(counts.rows());
}

}  // namespace

PerftCount count_position(const PerftSettings& settings, const PackedState& root, int depth,
                          bool divide, const std::optional<std::string>& checkpoint_path) {
  const Rules& rules = settings.rules;
  PerftOptions options{.divide = divide};
  if (checkpoint_path) {
    const StateFile file(*checkpoint_path, {"foxhound-perft", 1, "a count"},
                         {{"game", std::string(rules.name())},
                          {"position", rules.format_position(root)},
                          {"depth", std::to_string(depth)},
                          {"divide", divide ? "yes" : "no"}});
    options.resume =
        load_checkpoint(file, divide && depth > 0 ? rules.legal_moves(root).size() : 1);
    options.on_checkpoint = std::bind_front(save_checkpoint, file);
    if (options.resume) log_note("resuming from " + in_quotes(*checkpoint_path));
  }
  PerftDevice device(settings);
  PerftResult result = device.count(root, depth, options);
  return {device.totals(), std::move(result)};
}

LastMovesCount count_last_moves(const PerftSettings& settings, const PackedState& root, int depth) {
  if (settings.rules.name() != "chess") throw InputError("--stats is only for chess");
  if (settings.device.choice == DeviceChoice::kGpu) {
    throw InputError("--device gpu cannot be used: --stats runs only on the CPU");
  }
  const int threads = settings.device.threads;
  log_note("using " + describe_cpu(threads) + " and no table: --stats plays every move");
  LastMovesCount found;
  found.totals.seconds = seconds_of([&] {
    found.moves = chess::classify_last_moves(root, depth, threads, progress_watch(settings));
  });
  found.totals.leaves = found.moves.leaves;
  return found;
}

}  // namespace foxhound
