#include "protocol/service/session/session.hpp"

#include <algorithm>
#include <utility>

#include "eval/registry/catalog.hpp"
#include "eval/registry/solver_catalog.hpp"
#include "protocol/service/session/shared_tables.hpp"

namespace foxhound {
namespace {

// Some seconds, and enough for a mate in four on a full board.
constexpr int64_t kMostProofNodes = 50'000'000;

bool shows_mate_within(const SearchReport& report, int64_t moves) {
  const Score score = report.lines.front().score;
  return is_decisive(score) && magnitude(moves_to_end(score)) <= moves;
}

// Pruning can hide a short mate at any depth. If only its depth ended the search that gave
// `report`, without the mate that `limits` asks for, this looks again at full width. Returns the
// line of the mate that it finds, or else that of `report`.
SearchReport with_mate_proof(SearchReport report, const GameModule& module, const Profile& profile,
                             const GameRecord& game, SearchLimits limits,
                             const SearchSignals& signals) {
  const int64_t moves = lesser<int64_t>(limits.mate.value_or(0), kMaxPly);
  if (moves <= 0 || signals.stop || limits.time_left || limits.move_time || limits.nodes ||
      shows_mate_within(report, moves)) {
    return report;
  }
  limits.pruning = false;
  limits.depth = lesser(2 * moves - 1, limits.depth.value_or(kMaxPly));
  limits.nodes = kMostProofNodes;
  // With a table of its own, as the entries of a pruned search prove nothing.
  SearchReport proof = ParallelSearch(module, profile).run(game, limits, signals, nullptr, {});
  if (shows_mate_within(proof, moves)) report.lines = std::move(proof.lines);
  report.nodes += proof.nodes;
  report.elapsed = proof.elapsed;
  return report;
}

}  // namespace

Session::Session(Notify notify)
    : Session(std::move(notify), [](const GameModule& game, const Profile& profile,
                                    const gpu::OffloadOptions& options, const Notify& on_fault) {
        return gpu::open_offload(game, profile, options, on_fault);
      }) {}

Session::Session(Notify notify, OpenGpu open_gpu)
    : GameSetup(std::move(notify)),
      open_gpu_(std::move(open_gpu)),
      eval_file_weights_(game_->default_profile().weights) {
  choose_weights();
  rebuild_search();
}

void Session::set_game(const GameModule& game) {
  if (&game == game_) return;
  try {
    eval_file_weights_ = load_profile(game, eval_file_).weights;
  } catch (const InputError& error) {
    notify_(std::string("EvalFile is back to default: ") + error.what());
    eval_file_ = "default";
    eval_file_weights_ = game.default_profile().weights;
  }
  GameSetup::set_game(game);
  perfect_play_ = perfect_play_in(game.rules());
  choose_weights();
  rebuild_search();
}

void Session::set_eval_file(const std::string& eval_file) {
  eval_file_weights_ = load_profile(*game_, eval_file).weights;
  eval_file_ = eval_file;
  if (choose_weights()) rebuild_search();
}

void Session::set_personality(std::string_view name) {
  personality_ = name;
  if (choose_weights()) rebuild_search();
}

bool Session::choose_weights() {
  auto weights = game_->built_in_weights(personality_);
  if (!weights) weights = eval_file_weights_;
  return std::exchange(profile_.weights, weights) != weights;
}

void Session::set_tunable(const TunableInfo& tunable, int value) {
  if (std::exchange(profile_.tunables.*tunable.field, static_cast<int16_t>(value)) != value)
    rebuild_search();
}

void Session::set_tunables(const Tunables& values) {
  const Tunables old = std::exchange(profile_.tunables, values);
  const auto differs = [&](const TunableInfo& info) {
    return old.*info.field != values.*info.field;
  };
  if (std::ranges::any_of(kTunableList, differs)) rebuild_search();
}

void Session::set_threads(int count) {
  if (count != threads_ && !search_->set_threads(count)) {
    throw InputError("this machine cannot start " + std::to_string(count) + " threads");
  }
  threads_ = count;
}

void Session::set_table_size(size_t mib) {
  if (mib != table_mib_ && !search_->set_table_size(mib)) {
    throw InputError("this machine cannot provide " + std::to_string(mib) + " MiB");
  }
  table_mib_ = mib;
}

void Session::set_syzygy_path(const std::string& folders) {
  // Some front ends send every option again before each game.
  if (folders == syzygy_path_ && tablebase_) return;
  tablebase_.reset();
  syzygy_path_ = folders;
  if (folders.empty()) return;
  Warnings warnings;
  try {
    syzygy::OpenedTables opened = open_shared_tables(folders, warnings);
    tablebase_ = std::move(opened.tablebase);
    warnings.push_back(opened.summary);
  } catch (const InputError& error) {
    warnings.push_back(std::string("using no Syzygy tables: ") + error.what());
  }
  for (const std::string& warning : warnings) notify_(warning);
}

void Session::set_device(const DeviceSettings& settings) {
  if (std::exchange(device_, settings) != settings) close_device();
}

void Session::rebuild_search() {
  close_device();
  search_ = std::make_unique<ParallelSearch>(*game_, profile_);
  const int threads = std::exchange(threads_, 1);
  const size_t table_mib = std::exchange(table_mib_, ParallelSearch::kDefaultTableMib);
  try {
    set_threads(threads);
    set_table_size(table_mib);
  } catch (const InputError& error) {
    notify_("Threads is now " + std::to_string(threads_) + " and Hash " +
            std::to_string(table_mib_) + ": " + error.what());
  }
}

void Session::close_device() {
  offload_.reset();
  playouts_.reset();
  is_prepared_ = false;
  has_put_off_opening_ = false;
}

std::string Session::open_device() {
  if (device_.choice == DeviceChoice::kCpu) return "using the CPU: Device is cpu";
  try {
    if (game_->search_style().is_monte_carlo) {
      const int id = device_.gpus.listed_ids().front();
      playouts_ = gpu::open_gpu_playouts(id, notify_);
      return "using the CPU and " + describe_gpus({id}, playouts_->device_name());
    }
    const gpu::OffloadOptions options{
        .devices = device_.gpus, .table_mib = device_.gpu_table_mib, .mode = device_.mode};
    offload_ = open_gpu_(*game_, profile_, options, notify_);
    return "using the CPU and " + describe_gpus(device_.gpus.ids, offload_->device_name());
  } catch (const std::exception& error) {
    return std::string("using the CPU: ") + error.what();
  }
}

void Session::prepare() {
  if (!std::exchange(is_prepared_, true)) notify_(open_device());
}

void Session::require_device() {
  is_prepared_ = true;
  const std::string description = open_device();
  if (device_.choice == DeviceChoice::kGpu && !has_gpu())
    throw InputError("a GPU is required, and it would be " + description);
}

void Session::prepare_in_haste() {
  if (device_.choice == DeviceChoice::kCpu) return prepare();
  if (is_prepared_ || std::exchange(has_put_off_opening_, true)) return;
  notify_("using the CPU until the next isready: this search is too short to open a GPU");
}

void Session::clear() {
  search_->clear();
  if (offload_) offload_->clear();
}

void Session::consult_book(SearchLimits& limits) {
  constexpr int64_t kGlanceDepth = 6;
  // Either asks for analysis, which a book cannot give.
  if (limits.mate || play_settings_.lines > 1) return;
  const std::optional<Move> move = book_.choose(position(), limits.root_moves);
  if (!move) return;
  notify_("book move " +
          game_->rules().format_move(position().state(), *move, play_settings_.style));
  limits.root_moves = {*move};
  limits.depth = lesser(limits.depth.value_or(kGlanceDepth), kGlanceDepth);
}

SearchReport Session::search(SearchLimits limits, const SearchSignals& signals,
                             const ParallelSearch::Reporter& on_progress) {
  limits.lines = play_settings_.lines;
  limits.overhead = play_settings_.move_overhead;
  if (handicap_.is_enabled()) {
    return handicap_.play(position(), limits, [&](const SearchLimits& reduced) {
      return search_->run(position(), reduced, signals, nullptr, nullptr);
    });
  }
  // A solved endgame hides how far its mate is.
  if (tablebase_ && &tablebase_->rules() == &game_->rules() && !limits.mate) {
    limits.tablebase = tablebase_.get();
    limits.tablebase_men = syzygy_.men;
    limits.tablebase_depth = syzygy_.depth;
    limits.tablebase_fifty_moves = syzygy_.fifty_moves;
  }
  if (perfect_play_ != nullptr && play_settings_.plays_perfectly && !limits.mate)
    limits.tablebase = perfect_play_;
  limits.playouts = playouts_.get();
  SearchReport report = search_->run(position(), limits, signals, offload_.get(), on_progress);
  return with_mate_proof(std::move(report), *game_, profile_, position(), std::move(limits),
                         signals);
}

}  // namespace foxhound
