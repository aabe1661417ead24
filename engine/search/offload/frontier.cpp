#include "engine/search/offload/frontier.hpp"

namespace foxhound {
namespace {

// A deeper search is too long for one warp, and is sent in parts as the CPU goes through it.
constexpr Depth kDeepestLeaf{16};
constexpr int kPliesAhead = 5;
// A move is sent again once its result is less far ahead than this.
constexpr int kLeastPliesAhead = 3;
// The score drifts between iterations, and a bound with no slack would not survive that.
constexpr int kDrift = 4;
// So a job may last about three times as long as the search has so far.
constexpr uint64_t kCpuNodesPerJobNode = 8;
constexpr uint64_t kLeastNodeLimit = 100;

}  // namespace

void Frontier::searched(const CpuStack& stack, int ply, Score score, uint64_t nodes) {
  const Frame& node = stack.at(ply).frame;
  const Frame& child = stack.at(ply + 1).frame;
  const Score alpha = node.window.alpha;
  if (free_jobs_ == 0 || child.depth > kDeepestLeaf || is_proven(alpha) || is_proven(score)) return;
  // A child without an entry was pruned at a glance.
  const TableEntry entry = table_.probe(child.key);
  const Depth enough = child.depth + kLeastPliesAhead;
  if (!entry.exists() || entry.depth() >= enough) return;
  Sent& sent = sent_[scale_hash(child.key, static_cast<uint32_t>(sent_.size()))];
  if (sent.key == short_key(child.key) && sent.depth >= enough) return;

  // The job starts from the parent, as a job's root is never pruned, and the child may be.
  Job job;
  if (!follow_line(stack, ply, job)) return;
  job.id = kJobId;
  job.scope = TableScope::kShared;
  job.root_moves = {1, true, {static_cast<uint16_t>(code(node.move))}};
  job.depth = child.depth + 1 + kPliesAhead;
  job.window.alpha = score > alpha ? alpha + kDrift : alpha - kDrift;
  job.window.beta = job.window.alpha + 1;
  job.node_limit = greater(nodes / kCpuNodesPerJobNode, kLeastNodeLimit);
  if (!offload_.try_submit(job)) return;
  --free_jobs_;
  sent = {short_key(child.key), child.depth + kPliesAhead};
}

// Gives the job the position at `ply` and those that it could repeat. False if they are too many.
bool Frontier::follow_line(const CpuStack& stack, int ply, Job& job) const {
  const Rules& rules = root_.rules();
  job.state = root_.state();
  for (int i = 0; i < ply; ++i) rules.play(job.state, stack.at(i).frame.move);
  const int reach = lesser(rules.reversible_plies(job.state), stack.at(ply).frame.plies_since_null);
  if (reach >= ply) job.drawing_keys = game_keys_;
  for (int i = greater(ply - reach, 0); i < ply; ++i) {
    if (job.drawing_keys.is_full()) return false;
    job.drawing_keys.add(short_key(stack.at(i).frame.key));
  }
  return true;
}

}  // namespace foxhound
