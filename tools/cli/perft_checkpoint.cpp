#include "tools/cli/perft_checkpoint.hpp"

namespace foxhound::cli {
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

}  // namespace

CheckpointFile::CheckpointFile(std::string path, const Rules& rules, const PackedState& root,
                               int depth, bool divide)
    : file_(std::move(path), {"foxhound-perft", 1, "a count"},
            {{"game", std::string(rules.name())},
             {"position", rules.format_position(root)},
             {"depth", std::to_string(depth)},
             {"divide", divide ? "yes" : "no"}}),
      sums_(divide && depth > 0 ? rules.legal_moves(root).size() : 1) {}

std::optional<PerftCheckpoint> CheckpointFile::load() const {
  CheckpointCounts counts;
  counts.low_sums.resize(sums_);
  counts.high_sums.resize(sums_);
  if (!file_.load(counts.rows())) return std::nullopt;
  PerftCheckpoint checkpoint{counts.plan, counts.subtrees, {}};
  for (size_t i = 0; i < sums_; ++i)
    checkpoint.sums.push_back(LeafCount{counts.high_sums[i]} << 64 | counts.low_sums[i]);
  return checkpoint;
}

void CheckpointFile::save(const PerftCheckpoint& checkpoint) const {
  CheckpointCounts counts{checkpoint.plan, checkpoint.subtrees_done};
  for (const LeafCount sum : checkpoint.sums) {
    counts.low_sums.push_back(static_cast<uint64_t>(sum));
    counts.high_sums.push_back(static_cast<uint64_t>(sum >> 64));
  }
  file_.save(counts.rows());
}

}  // namespace foxhound::cli
