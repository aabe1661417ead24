#include "gpu/search/search_memory.hpp"

#include <algorithm>
#include <bit>

namespace foxhound::gpu {
namespace {

constexpr uint32_t kSharedContinuation = 1 << 17;
constexpr size_t kSmallestSharedTable = 1 << 20;
// A warp's other memory is larger than this, so there is little to gain below it.
constexpr size_t kSmallestPrivateTable = 16 << 10;

// Hands out pieces of one allocation. With a null base it only measures.
class Carver {
 public:
  explicit Carver(std::byte* base) : base_(base) {}

  template <class T>
  T* take(size_t count) {
    constexpr size_t kAlignment = 256;
    T* piece = base_ == nullptr ? nullptr : reinterpret_cast<T*>(base_ + used_);
    used_ += (count * sizeof(T) + kAlignment - 1) / kAlignment * kAlignment;
    return piece;
  }

  size_t used() const { return used_; }

 private:
  std::byte* base_;
  size_t used_ = 0;
};

}  // namespace

SearchMemory::SearchMemory(Backend& backend, const MemoryWishes& wishes) : backend_(backend) {
  args_.searcher = Searcher::kSharedPvs;
  args_.continuation = kSharedContinuation;
  if (wishes.largest_private_job) {
    args_.searcher = searcher_for(*wishes.largest_private_job);
    args_.private_sizes = wished_sizes_ = PrivateSizes::of(*wishes.largest_private_job);
    args_.continuation = args_.private_sizes.continuation;
  }
  args_.profile_count = wishes.profiles.size();
  for (const Profile& profile : wishes.profiles) {
    args_.scratch_stride =
        std::max(args_.scratch_stride, backend.scratch_bytes(profile.weights.get()));
  }
  args_.has_usual_weights = std::ranges::all_of(wishes.profiles, [&](const Profile& profile) {
    return backend.is_usual(profile.weights.get());
  });
  fit_to_device(wishes);

  Device& device = backend.device();
  on_device_ = device.allocate(lay_out(nullptr, wishes));
  lay_out(on_device_.get(), wishes);
  device.zero(on_device_.get(), zeroed_bytes_);
  for (size_t i = 0; i < wishes.profiles.size(); ++i) {
    const Profile& profile = wishes.profiles[i];
    if (!profile.weights) continue;
    device.copy(const_cast<void*>(args_.weights[i]), profile.weights->data(),
                profile.weights->size() * sizeof(WeightBlock));
  }
  map_channels();
}

void SearchMemory::fit_to_device(const MemoryWishes& wishes) {
  // Leaves room for other programs, and keeps bucket numbers within 32 bits.
  const size_t budget = std::min(backend_.device().free_memory() / 4 * 3, size_t{120} << 30);
  args_.block_count = wished_blocks_ =
      std::min(backend_.resident_blocks(args_), SplitQueue::kMostBlocks);
  for (size_t table = std::min(wishes.shared_table_bytes, budget);;) {
    args_.shared_buckets = static_cast<uint32_t>(table / sizeof(TableBucket));
    const size_t needed = lay_out(nullptr, wishes);
    if (needed <= budget && args_.block_count > 0) return;
    if (table > kSmallestSharedTable) {
      table = std::max(table / 2, kSmallestSharedTable);
    } else if (halve_private_tables()) {
      args_.has_small_tables = true;
    } else if (args_.block_count > 1) {
      args_.block_count = args_.block_count * 3 / 4;
    } else {
      throw GpuError("the GPU's memory is full");
    }
  }
}

// Halves the larger of a job's hash table and its continuation history.
bool SearchMemory::halve_private_tables() {
  PrivateSizes& sizes = args_.private_sizes;
  const size_t table_bytes = sizes.buckets * sizeof(TableBucket);
  const size_t history_bytes = sizes.continuation * sizeof(int16_t);
  if (std::max(table_bytes, history_bytes) <= kSmallestPrivateTable) return false;
  (table_bytes > history_bytes ? sizes.buckets : sizes.continuation) /= 2;
  args_.continuation = sizes.continuation;
  return true;
}

bool SearchMemory::has_tables_for(const Job& job) const {
  const PrivateSizes sizes = PrivateSizes::of(job);
  return sizes.buckets <= wished_sizes_.buckets && sizes.continuation <= wished_sizes_.continuation;
}

std::string SearchMemory::shortage() const {
  std::string text;
  if (args_.has_small_tables) {
    const size_t bytes = args_.private_sizes.buckets * sizeof(TableBucket);
    text = "each search has a smaller history and a table of " + std::to_string(bytes >> 10) +
           " KiB, and results can differ from the CPU's";
  }
  if (args_.block_count < wished_blocks_) {
    text += (text.empty() ? "only " : "; only ") + std::to_string(args_.block_count) + " of " +
            std::to_string(wished_blocks_) + " multiprocessors work";
  }
  return text.empty() ? text : "the GPU's memory is short, so " + text;
}

size_t SearchMemory::lay_out(std::byte* base, const MemoryWishes& wishes) {
  const size_t blocks = args_.block_count;
  const size_t warps = args_.warp_count();
  Carver carver(base);
  args_.globals = carver.take<Globals>(1);
  args_.blocks = carver.take<Block>(blocks);
  if (args_.searcher == Searcher::kMinimax) {
    args_.split_queue = carver.take<SplitQueue>(1);
    args_.splits = carver.take<Split>(blocks * SplitQueue::kSplitsPerBlock);
  }
  args_.workspaces = carver.take<std::byte>(warps * backend_.workspace_bytes());

  // Enough series to have a job waiting behind every warp's.
  const bool has_series = wishes.largest_private_job && wishes.largest_private_job->series.exists();
  args_.series_places = has_series ? warps * 5 / 2 : 0;
  const size_t private_count = has_series ? args_.series_places * args_.profile_count : warps;
  args_.buckets =
      carver.take<TableBucket>(args_.shared_buckets + private_count * args_.private_sizes.buckets);
  args_.histories = carver.take<int16_t>((wishes.largest_private_job ? private_count : blocks) *
                                         History::counters_for(args_.continuation));
  zeroed_bytes_ = carver.used();

  args_.scratch = carver.take<std::byte>(warps * args_.scratch_stride);
  for (size_t i = 0; i < wishes.profiles.size(); ++i) {
    if (const auto& weights = wishes.profiles[i].weights)
      args_.weights[i] = carver.take<WeightBlock>(weights->size());
  }
  return carver.used();
}

void SearchMemory::map_channels() {
  args_.ring_size = std::bit_ceil(std::max(4U * args_.warp_count(), 1024U));
  const auto carve = [this](Carver carver) {
    args_.channels = carver.take<Channels>(1);
    args_.submissions = carver.take<SubmissionSlot>(args_.ring_size);
    args_.reports = carver.take<ReportSlot>(args_.ring_size);
    return carver.used();
  };
  mapped_ = backend_.device().allocate_mapped(carve(Carver(nullptr)));
  carve(Carver(mapped_.get()));
}

void SearchMemory::forget() {
  if (args_.shared_buckets == 0) return;
  Device& device = backend_.device();
  device.zero(args_.buckets, shared_table_bytes());
  device.zero(args_.histories,
              args_.block_count * History::counters_for(kSharedContinuation) * sizeof(int16_t));
  device.zero(args_.globals->claims, sizeof(Globals::claims));
}

}  // namespace foxhound::gpu
