// One player's engine, whatever the dialect: its game, position, settings and devices.
#pragma once

#include <functional>
#include <memory>
#include <string>

#include "engine/search/root/parallel_search.hpp"
#include "engine/search/table/tablebase.hpp"
#include "gpu/playout/gpu_playouts.hpp"
#include "gpu/search/gpu_search.hpp"
#include "protocol/service/devices/device_choice.hpp"
#include "protocol/service/session/game_setup.hpp"
#include "protocol/service/session/own_book.hpp"

namespace foxhound {

struct DeviceSettings {
  DeviceChoice choice = DeviceChoice::kAuto;
  gpu::GpuMode mode = gpu::GpuMode::kAuto;
  gpu::DeviceSelection gpus{};
  size_t gpu_table_mib = gpu::OffloadOptions::kDefaultTableMib;

  bool operator==(const DeviceSettings&) const = default;
};

// How far the search believes the Syzygy tables, as in SearchLimits.
struct SyzygySettings {
  int men = SearchLimits{}.tablebase_men;
  int depth = SearchLimits{}.tablebase_depth;
  bool fifty_moves = SearchLimits{}.tablebase_fifty_moves;
};

// One thread at a time may call it. A setter that throws InputError has changed nothing.
class Session final : public GameSetup {
 public:
  using OpenGpu = std::function<std::unique_ptr<gpu::GpuOffload>(
      const GameModule&, const Profile&, const gpu::OffloadOptions&, Notify)>;

  explicit Session(Notify notify);
  Session(Notify notify, OpenGpu open_gpu);

  const Profile& profile() const { return profile_; }
  int threads() const { return threads_; }
  const DeviceSettings& device() const { return device_; }
  bool has_gpu() const { return offload_ || playouts_; }
  OwnBook& book() { return book_; }
  SyzygySettings& syzygy() { return syzygy_; }
  bool lacks_its_tables() const { return !syzygy_path_.empty() && !tablebase_; }

  void set_game(const GameModule& game) override;
  void set_eval_file(const std::string& eval_file);
  // A built-in evaluation that stands in for the net in the games that have it. Empty for none.
  void set_personality(std::string_view name);
  void set_tunable(const TunableInfo& tunable, int value);
  void set_tunables(const Tunables& values);
  void set_threads(int count);
  void set_table_size(size_t mib);
  // Empty means none. It says what it has found, and what it has skipped.
  void set_syzygy_path(const std::string& folders);
  void set_device(const DeviceSettings& settings);

  // Opens the device, unless it is open with the present settings.
  void prepare();
  // The same, except that a GPU stays closed, as opening one can take seconds.
  void prepare_in_haste();
  // Opens it without a message, and throws InputError if it is to be a GPU and there is none.
  void require_device();
  // Forgets what earlier searches learned.
  void clear();

  // If the book has a move, narrows `limits` to a glance at it, which gives it a score and a line.
  void consult_book(SearchLimits& limits);

  // Adds the play settings to `limits`, and uses the GPU if it is open. Returns as
  // ParallelSearch::run does.
  SearchReport search(SearchLimits limits, const SearchSignals& signals,
                      const ParallelSearch::Reporter& on_progress);

 private:
  // True if that changed the profile.
  bool choose_weights();
  void rebuild_search();
  void close_device();
  std::string open_device();

  OpenGpu open_gpu_;
  std::string eval_file_ = "default";
  std::shared_ptr<const Weights> eval_file_weights_;
  std::string personality_;
  Profile profile_;
  int threads_ = 1;
  size_t table_mib_ = ParallelSearch::kDefaultTableMib;
  DeviceSettings device_;
  OwnBook book_;
  std::string syzygy_path_;
  SyzygySettings syzygy_;
  std::shared_ptr<const Tablebase> tablebase_;
  const Tablebase* perfect_play_ = nullptr;

  bool is_prepared_ = false;
  bool has_put_off_opening_ = false;
  std::unique_ptr<gpu::GpuOffload> offload_;
  std::unique_ptr<gpu::GpuPlayouts> playouts_;  // In Go, in place of the offload.
  std::unique_ptr<ParallelSearch> search_;
};

}  // namespace foxhound
