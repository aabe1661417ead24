#include "tools/perft/perft_tasks.hpp"

#include <cmath>

#include "book/io/state_file.hpp"
#include "engine/core/stopwatch.hpp"
#include "engine/core/text.hpp"
#include "eval/registry/perft_catalog.hpp"
#include "gpu/perft/gpu_perft.hpp"
#include "protocol/service/reporting/log.hpp"
#include "tools/cluster/leader.hpp"

namespace foxhound {
namespace {

std::string rough_duration(double seconds) {
  if (seconds < 100) return with_decimals(seconds, 0) + " s";
  if (seconds < 100 * 60) return with_decimals(seconds / 60, 0) + " min";
  if (seconds < 100 * 3600) return with_decimals(seconds / 3600, 1) + " h";
  return with_decimals(seconds / (24 * 3600), 0) + " days";
}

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

// On one thread with no table, from the time and the growth of shallower counts.
double expected_seconds(const Rules& rules, const PackedState& root, int depth) {
  constexpr double kLongEnough = 0.001;
  const std::unique_ptr<PerftCounter> thread = open_cpu_perft(rules, 1, 0);
  double expected = 0;
  double leaves = 1;
  double seconds = 0;
  for (int shallow = 1; shallow <= depth - 2 && leaves > 0 && seconds < kLongEnough; ++shallow) {
    const double leaves_before = leaves;
    seconds = seconds_of([&] {
      leaves = static_cast<double>(thread->count({&root, 1}, shallow, {}));
    });
    expected = seconds * std::pow(leaves / leaves_before, depth - shallow);
  }
  return expected;
}

}  // namespace

cluster::Opened<PerftCounter> open_perft_counter(const PerftSettings& settings, bool is_large) {
  const bool has_table = settings.table_mib > 0;
  const std::string size = std::to_string(settings.table_mib) + " MiB";
  const auto open_gpu = [&] {
    return gpu::open_gpu_perft(settings.rules,
                               {.device_id = settings.device.gpu_id(), .merges = has_table});
  };
  const auto describe_table = [&](bool is_gpu) -> std::string {
    if (!has_table) return " and no table";
    return is_gpu ? " and a table that merges equal positions" : " and a table of " + size;
  };
  const bool suits_gpu = is_large && !(has_table && has_perft_shortcut(settings.rules));
  if (auto gpu = open_chosen_gpu(settings.device, suits_gpu, open_gpu, describe_table))
    return {std::move(gpu), true};
  try {
    return {open_cpu_perft(settings.rules, settings.device.threads, settings.table_mib), false};
  } catch (const std::bad_alloc&) {
    throw InputError("--hash: this machine cannot provide " + size);
  }
}

PerftWatch progress_watch(const PerftSettings& settings) {
  // A resumed count does not start at zero.
  return {.on_progress = [&settings, timer = RunTimer(), first = -1.0](double share) mutable {
    if (first < 0) first = share;
    if (!timer.beats(1) || share <= first) return;
    const double left = timer.seconds() * (1 - share) / (share - first);
    settings.show_progress(with_decimals(100 * share, 1) + "% done, about " + rough_duration(left) +
                           " left");
  }};
}

PerftDevice::PerftDevice(const PerftSettings& settings) : settings_(settings) {
  if (settings.leader != nullptr) {
    counter_ = settings.leader->open_counter(settings.rules);
    totals_.is_gpu = settings.leader->has_gpu();
    return;
  }
  is_settled_ = settings.device.choice != DeviceChoice::kAuto;
  if (is_settled_) open(true);
}

void PerftDevice::open(bool is_large) {
  counter_.reset();
  cluster::Opened<PerftCounter> opened = open_perft_counter(settings_, is_large);
  counter_ = std::move(opened.device);
  totals_.is_gpu = opened.is_gpu;
}

void PerftDevice::prepare_for(const PackedState& root, int depth) {
  constexpr double kSecondsWorthAGpu = 0.5;
  constexpr double kSecondsOfAnyGpuCount = 0.01;
  constexpr double kGainOfATable = 3;
  if (is_settled_) return;
  const double seconds = expected_seconds(rules(), root, depth) / settings_.device.threads /
                         (settings_.table_mib > 0 ? kGainOfATable : 1);
  if (seconds > kSecondsOfAnyGpuCount) cpu_seconds_ += seconds;
  is_settled_ = cpu_seconds_ >= kSecondsWorthAGpu;
  if (is_settled_ || !counter_) open(is_settled_);
}

PerftResult PerftDevice::count(const PackedState& root, int depth, PerftOptions options) {
  prepare_for(root, depth);
  options.watch = progress_watch(settings_);
  const RunTimer timer;
  PerftResult result = perft(*counter_, root, depth, options).value_or(PerftResult{});
  totals_.seconds += timer.seconds();
  totals_.leaves = add_leaves(totals_.leaves, result.leaves);
  if (options.resume) {
    for (const LeafCount sum : options.resume->sums) totals_.resumed_leaves += sum;
  }
  return result;
}

std::vector<PerftBranch> PerftDevice::divide_again(const PackedState& root, int depth) {
  return perft(*counter_, root, depth, {.divide = true, .watch = progress_watch(settings_)})
      .value_or(PerftResult{})
      .branches;
}

PackedState parse_perft_position(const Rules& rules, std::string_view text,
                                 const std::string& place) {
  if (trim(text) == "startpos") return rules.start();
  Warnings warnings;
  const PackedState state = rules.parse_position(text, warnings);
  for (const std::string& warning : warnings) log_warning(place + warning);
  return state;
}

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
