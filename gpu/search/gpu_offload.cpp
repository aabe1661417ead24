#include "gpu/search/gpu_search.hpp"
#include "gpu/search/resident_search.hpp"
#include "gpu/search/several_devices.hpp"

namespace foxhound::gpu {
namespace {

ResidentOptions resident_options(GpuMode mode, const Tunables& tunables) {
  ResidentOptions options;
  options.team_rules.defer_depth = Depth(tunables.team_defer_depth);
  options.team_rules.lead_eighths = tunables.team_lead_eighths;
  options.team_rules.export_depth =
      Depth(mode == GpuMode::kLeaves ? tunables.leaf_export_depth : tunables.team_export_depth);
  return options;
}

class ResidentOffload final : public GpuOffload {
 public:
  ResidentOffload(std::unique_ptr<Backend> backend, const Profile& profile,
                  const OffloadOptions& options, Notify notify)
      : search_(std::move(backend), {{&profile, 1}, options.table_mib << 20, std::nullopt},
                resident_options(options.mode, profile.tunables)),
        mode_(options.mode),
        cpu_export_depth_(Depth(profile.tunables.cpu_export_depth)),
        notify_(std::move(notify)) {
    if (const size_t mib = search_.shared_table_bytes() >> 20; mib < options.table_mib) {
      notify_("the GPU has no room for a GpuHash of " + std::to_string(options.table_mib) +
              " MiB; using " + std::to_string(mib));
    }
    if (const std::string shortage = search_.memory_shortage(); !shortage.empty())
      notify_(shortage);
  }

  const std::string& device_name() const override { return search_.device_name(); }

  void clear() override {
    guarded([&] { search_.forget(); });
  }

  Plan begin(const PackedState& root) override {
    Job probe;
    probe.state = root;
    probe.scope = TableScope::kShared;
    if (has_failed_ || !search_.accepts(probe)) return {};
    search_.next_generation();
    nodes_before_ = search_.nodes();
    if (mode_ == GpuMode::kLeaves) return {0, search_.warp_count(), cpu_export_depth_};
    return {search_.warp_count(), 0, cpu_export_depth_};
  }

  void end() override { search_.cancel(); }

  void pump() override {
    guarded([&] { search_.pump(); });
  }

  bool try_submit(const Job& job) override { return !has_failed_ && search_.try_submit(job); }
  bool try_collect(JobResult& result) override {
    return !has_failed_ && search_.try_collect(result);
  }
  void send_progress(Progress progress) override { search_.send_progress(progress); }
  void send_entry(KeyedEntry entry) override { search_.send_entry(entry); }
  size_t receive_entries(std::span<KeyedEntry> entries) override {
    return has_failed_ ? 0 : search_.receive_entries(entries);
  }
  uint64_t nodes() const override { return search_.nodes() - nodes_before_; }

 private:
  // The memory stays after a fault, as other search threads may be sending entries into it.
  template <class Action>
  void guarded(Action action) {
    if (has_failed_) return;
    try {
      action();
    } catch (const GpuError& error) {
      has_failed_ = true;
      notify_(std::string("the GPU failed (") + error.what() + "); playing on with the CPU");
    }
  }

  ResidentSearch search_;
  GpuMode mode_;
  Depth cpu_export_depth_;
  Notify notify_;
  uint64_t nodes_before_ = 0;
  bool has_failed_ = false;
};

}  // namespace

std::unique_ptr<GpuOffload> open_offload(std::unique_ptr<Backend> backend, const Profile& profile,
                                         const OffloadOptions& options, Notify notify) {
  return std::make_unique<ResidentOffload>(std::move(backend), profile, options, std::move(notify));
}

std::unique_ptr<GpuOffload> open_offload(const GameModule& game, const Profile& profile,
                                         const OffloadOptions& options, const Notify& notify) {
  return open_on_each(game, options.devices, [&](std::unique_ptr<Backend> backend) {
    return open_offload(std::move(backend), profile, options, notify);
  });
}

}  // namespace foxhound::gpu
