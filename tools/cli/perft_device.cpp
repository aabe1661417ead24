#include "tools/cli/perft_device.hpp"

#include "engine/core/text.hpp"
#include "eval/registry/perft_catalog.hpp"
#include "gpu/perft/gpu_perft.hpp"
#include "protocol/service/reporting/log.hpp"
#include "tools/cli/common_flags.hpp"
#include "tools/cluster/leader.hpp"

namespace foxhound::cli {
namespace {

std::string rough_duration(double seconds) {
  if (seconds < 100) return with_decimals(seconds, 0) + " s";
  if (seconds < 100 * 60) return with_decimals(seconds / 60, 0) + " min";
  if (seconds < 100 * 3600) return with_decimals(seconds / 3600, 1) + " h";
  return with_decimals(seconds / (24 * 3600), 0) + " days";
}

size_t chosen_table_mib(const Arguments& arguments) {
  constexpr int kDefaultTableMib = 64;
  return arguments.integer("hash", 0, PerftTable::kMaxMib).value_or(kDefaultTableMib);
}

std::unique_ptr<PerftCounter> counter_on_gpu(const Rules& rules, int id, size_t table_mib) {
  auto counter = gpu::open_gpu_perft(rules, {.device_id = id, .merges = table_mib > 0});
  log_note("using " + describe_gpus({id}, counter->device_name()) + " and " +
           (table_mib > 0 ? "a table that merges equal positions" : "no table"));
  return counter;
}

std::unique_ptr<PerftCounter> counter_on_cpu(const Rules& rules, int threads, size_t table_mib,
                                             const std::string& reason) {
  const std::string size = std::to_string(table_mib) + " MiB";
  try {
    auto counter = open_cpu_perft(rules, threads, table_mib);
    log_note("using " + describe_cpu(threads) + " and " +
             (table_mib > 0 ? "a table of " + size : "no table") + reason);
    return counter;
  } catch (const std::bad_alloc&) {
    throw InputError("--hash: this machine cannot provide " + size);
  }
}

}  // namespace

void PerftProgress::show(double share) {
  if (!first_share_) first_share_ = share;
  if (!timer_.beats(1) || share <= *first_share_) return;
  const double left = timer_.seconds() * (1 - share) / (share - *first_share_);
  line_.show(with_decimals(100 * share, 1) + "% done, about " + rough_duration(left) + " left");
}

cluster::Opened<PerftCounter> open_chosen_counter(const Arguments& arguments) {
  const Rules& rules = chosen_game(arguments).rules();
  const size_t table_mib = chosen_table_mib(arguments);
  const int threads = chosen_threads(arguments);
  const DeviceChoice device = chosen_device(arguments);
  const int gpu_id = chosen_gpu_id(arguments);
  std::string reason;
  const bool tries_gpu =
      device == DeviceChoice::kGpu ||
      (device == DeviceChoice::kAuto && !(table_mib > 0 && has_perft_shortcut(rules)));
  try {
    if (tries_gpu) return {counter_on_gpu(rules, gpu_id, table_mib), true};
  } catch (const gpu::GpuError& error) {
    reason = std::string(": ") + error.what();
    if (device == DeviceChoice::kGpu) throw InputError("--device gpu cannot be used" + reason);
  }
  return {counter_on_cpu(rules, threads, table_mib, reason), false};
}

PerftDevice::PerftDevice(const Arguments& arguments) : table_mib_(chosen_table_mib(arguments)) {
  if (arguments.leader != nullptr) {
    counter_ = arguments.leader->open_counter(chosen_game(arguments).rules());
    is_gpu_ = arguments.leader->has_gpu();
    return;
  }
  cluster::Opened<PerftCounter> opened = open_chosen_counter(arguments);
  counter_ = std::move(opened.device);
  is_gpu_ = opened.is_gpu;
}

PerftResult PerftDevice::count(const PackedState& root, int depth, PerftOptions options) {
  PerftProgress progress;
  options.watch = progress.watch();
  const RunTimer timer;
  PerftResult result = perft(*counter_, root, depth, options).value_or(PerftResult{});
  seconds_ += timer.seconds();
  leaves_ = add_leaves(leaves_, result.leaves);
  if (options.resume) {
    for (const LeafCount sum : options.resume->sums) resumed_leaves_ += sum;
  }
  return result;
}

std::vector<PerftBranch> PerftDevice::divide_again(const PackedState& root, int depth) {
  PerftProgress progress;
  return perft(*counter_, root, depth, {.divide = true, .watch = progress.watch()})
      .value_or(PerftResult{})
      .branches;
}

std::string PerftDevice::json_members() const {
  const auto counted = static_cast<double>(leaves_ - resumed_leaves_);
  return std::string(R"("device":")") + (is_gpu_ ? "gpu" : "cpu") + R"(","seconds":)" +
         std::to_string(seconds_) + R"(,"nodes":)" + leaves_text(leaves_) + R"(,"nps":)" +
         with_decimals(seconds_ > 0 ? counted / seconds_ : 0, 0) + R"(,"hash":)" +
         std::to_string(table_mib_);
}

PackedState parse_perft_position(const Rules& rules, std::string_view text,
                                 const std::string& place) {
  if (trim(text) == "startpos") return rules.start();
  Warnings warnings;
  const PackedState state = rules.parse_position(text, warnings);
  for (const std::string& warning : warnings) log_warning(place + warning);
  return state;
}

}  // namespace foxhound::cli
