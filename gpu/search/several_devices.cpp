#include "gpu/search/several_devices.hpp"

#include <optional>
#include <utility>

namespace foxhound::gpu {
namespace {

template <class Part>
class Parts {
 public:
  explicit Parts(std::vector<std::unique_ptr<Part>> parts) : parts_(std::move(parts)) {
    for (const auto& part : parts_) name_ += (name_.empty() ? "" : ", ") + part->device_name();
  }

  const std::string& name() const { return name_; }
  size_t size() const { return parts_.size(); }
  Part& operator[](size_t number) const { return *parts_[number]; }
  auto begin() const { return parts_.begin(); }
  auto end() const { return parts_.end(); }

  // These two take turns, so that no part waits on a busier one.
  bool try_submit(const Job& job) {
    return until_one_does(next_to_submit_, [&](Part& part) { return part.try_submit(job); });
  }

  bool try_collect(JobResult& result) {
    return until_one_does(next_to_collect_, [&](Part& part) { return part.try_collect(result); });
  }

 private:
  template <class Attempt>
  bool until_one_does(size_t& turn, Attempt attempt) {
    for (size_t tried = 0; tried < size(); ++tried) {
      if (attempt(*parts_[turn++ % size()])) return true;
    }
    return false;
  }

  std::vector<std::unique_ptr<Part>> parts_;
  std::string name_;
  size_t next_to_submit_ = 0;
  size_t next_to_collect_ = 0;
};

class CombinedRunner final : public BatchRunner {
 public:
  explicit CombinedRunner(std::vector<std::unique_ptr<BatchRunner>> parts)
      : parts_(std::move(parts)) {}

  const std::string& device_name() const override { return parts_.name(); }

  // A series stays on the part that holds its table.
  bool try_submit(const Job& job) override {
    if (!job.series.exists()) return parts_.try_submit(job);
    Job placed = job;
    return part_at(placed.series.place).try_submit(placed);
  }

  bool accepts(const Job& job) const override {
    return std::ranges::any_of(parts_, [&](const auto& part) { return part->accepts(job); });
  }

  std::vector<SeriesMemory> copy_series(uint32_t place) override {
    BatchRunner& part = part_at(place);
    return part.copy_series(place);
  }

  bool try_collect(JobResult& result) override { return parts_.try_collect(result); }
  void wait() override { parts_[0].wait(); }

  size_t appetite() const override {
    size_t total = 0;
    for (const auto& part : parts_) total += part->appetite();
    return total;
  }

  size_t width() const override {
    size_t total = 0;
    for (const auto& part : parts_) total += part->width();
    return total;
  }

  BatchCounts counts() override {
    BatchCounts total;
    for (const auto& part : parts_) {
      const BatchCounts counts = part->counts();
      total.lookups += counts.lookups;
      total.served_lookups += counts.served_lookups;
      total.cpu_jobs += counts.cpu_jobs;
    }
    return total;
  }

 private:
  // Also turns `place` into that part's own.
  BatchRunner& part_at(uint32_t& place) const {
    size_t least_appetite = parts_[0].appetite();
    for (const auto& part : parts_) least_appetite = lesser(least_appetite, part->appetite());
    // The first places go round the parts, so that a few games use them all.
    if (place < least_appetite * parts_.size())
      return parts_[std::exchange(place, place / parts_.size()) % parts_.size()];
    place -= least_appetite * (parts_.size() - 1);
    size_t part = 0;
    for (; place >= parts_[part].appetite(); ++part)
      place -= parts_[part].appetite() - least_appetite;
    return parts_[part];
  }

  Parts<BatchRunner> parts_;
};

class CombinedOffload final : public GpuOffload {
 public:
  explicit CombinedOffload(std::vector<std::unique_ptr<GpuOffload>> parts)
      : parts_(std::move(parts)), unsent_team_jobs_(parts_.size()) {}

  const std::string& device_name() const override { return parts_.name(); }

  void clear() override {
    for (const auto& part : parts_) part->clear();
  }

  Plan begin(const PackedState& root) override {
    Plan whole;
    for (const auto& part : parts_) {
      const Plan plan = part->begin(root);
      whole.team_size = greater(whole.team_size, plan.team_size);
      whole.leaf_jobs += plan.leaf_jobs;
      whole.export_depth = lesser(whole.export_depth, plan.export_depth);
    }
    return whole;
  }

  void end() override {
    std::ranges::fill(unsent_team_jobs_, std::nullopt);
    for (const auto& part : parts_) part->end();
  }

  void pump() override {
    for (size_t i = 0; i < parts_.size(); ++i) {
      std::optional<Job>& job = unsent_team_jobs_[i];
      if (job && parts_[i].try_submit(*job)) job.reset();
      if (!job && progress_) parts_[i].send_progress(*progress_);
      parts_[i].pump();
    }
  }

  bool try_submit(const Job& job) override {
    if (job.team_size == 1) return parts_.try_submit(job);
    std::ranges::fill(unsent_team_jobs_, job);
    progress_.reset();
    return true;
  }

  bool try_collect(JobResult& result) override { return parts_.try_collect(result); }
  void send_progress(Progress progress) override { progress_ = progress; }
  void send_entry(KeyedEntry entry) override { send_to_all_but(nullptr, entry); }

  size_t receive_entries(std::span<KeyedEntry> entries) override {
    size_t count = 0;
    for (const auto& part : parts_) {
      const size_t end =
          count + part->receive_entries(entries.subspan(count, entries.size() / parts_.size()));
      for (; count < end; ++count) send_to_all_but(part.get(), entries[count]);
    }
    return count;
  }

  uint64_t nodes() const override {
    uint64_t total = 0;
    for (const auto& part : parts_) total += part->nodes();
    return total;
  }

 private:
  void send_to_all_but(const GpuOffload* source, KeyedEntry entry) const {
    for (const auto& part : parts_) {
      if (part.get() != source) part->send_entry(entry);
    }
  }

  Parts<GpuOffload> parts_;
  std::vector<std::optional<Job>> unsent_team_jobs_;  // By part.
  std::optional<Progress> progress_;
};

}  // namespace

std::unique_ptr<BatchRunner> combine(std::vector<std::unique_ptr<BatchRunner>> parts) {
  return std::make_unique<CombinedRunner>(std::move(parts));
}

std::unique_ptr<GpuOffload> combine(std::vector<std::unique_ptr<GpuOffload>> parts) {
  return std::make_unique<CombinedOffload>(std::move(parts));
}

}  // namespace foxhound::gpu
