// Every number that steers the search, declared once with its range.
#pragma once

#include <cstdint>
#include <string_view>

#include "engine/core/portable.hpp"

namespace foxhound {

// X(name, default, lowest, highest). A "depth" at its off end switches that step off.
// Reductions are in 1/1024 of a ply, and time factors in percent.
#define FH_TUNABLES(X)                        \
  X(aspiration_depth, 4, 2, 128)              \
  X(aspiration_window, 16, 5, 100)            \
  X(use_check_extension, 1, 0, 1)             \
  X(use_improving, 1, 0, 1)                   \
  X(use_continuation_history, 1, 0, 1)        \
  X(use_capture_history, 1, 0, 1)             \
  X(use_threats, 1, 0, 1)                     \
  X(threat_relief, 2500, 0, 4000)             \
  X(correction_weight, 48, 0, 200)            \
  X(history_bonus_slope, 220, 20, 600)        \
  X(history_bonus_limit, 2000, 200, 5000)     \
  X(reverse_futility_depth, 8, 0, 16)         \
  X(reverse_futility_margin, 70, 20, 200)     \
  X(null_move_depth, 3, 2, 128)               \
  X(null_move_reduction, 4, 2, 6)             \
  X(null_move_surplus_per_ply, 180, 50, 500)  \
  X(internal_reduction_depth, 4, 2, 128)      \
  X(probcut_depth, 128, 5, 128)               \
  X(probcut_margin, 200, 50, 500)             \
  X(singular_depth, 7, 4, 128)                \
  X(singular_margin, 24, 4, 80)               \
  X(double_extension_margin, 20, 0, 1000)     \
  X(late_move_depth, 12, 0, 32)               \
  X(late_move_base, 3, 1, 10)                 \
  X(futility_depth, 8, 0, 16)                 \
  X(futility_base, 110, 0, 400)               \
  X(futility_margin, 90, 20, 300)             \
  X(history_pruning_margin, 3000, 500, 32000) \
  X(exchange_pruning_depth, 9, 0, 16)         \
  X(quiet_exchange_margin, 22, 5, 100)        \
  X(noisy_exchange_margin, 90, 20, 200)       \
  X(reduction_base, 850, 0, 2000)             \
  X(reduction_slope, 200, 50, 400)            \
  X(reduction_cut_node, 1300, 0, 3000)        \
  X(reduction_history_divisor, 9, 2, 1000)    \
  X(quiescence_futility_margin, 130, 0, 1000) \
  X(team_put_off_depth, 3, 1, 64)             \
  X(team_spread_eighths, 3, 0, 8)             \
  X(team_lead_eighths, 3, 0, 8)               \
  X(team_export_depth, 4, 1, 64)              \
  X(leaf_export_depth, 4, 1, 64)              \
  X(cpu_export_depth, 3, 1, 64)               \
  X(offload_least_milliseconds, 10, 0, 1000)  \
  X(time_soft_share, 4, 1, 20)                \
  X(time_hard_share, 35, 10, 80)              \
  X(time_by_nodes, 0, 0, 250)

struct Tunables {
#define FH_DECLARE(name, value, lowest, highest) int16_t name = value;
  FH_TUNABLES(FH_DECLARE)
#undef FH_DECLARE
};

struct TunableInfo {
  std::string_view name;
  int16_t Tunables::*field;
  int lowest;
  int highest;
};

inline constexpr TunableInfo kTunableList[] = {
#define FH_DESCRIBE(name, value, lowest, highest) {#name, &Tunables::name, lowest, highest},
    FH_TUNABLES(FH_DESCRIBE)
#undef FH_DESCRIBE
};

// Only a tuning build reads a profile's tunables; others compile the defaults in.
#ifdef FOXHOUND_TUNING
inline constexpr bool kIsTuningBuild = true;
#else
inline constexpr bool kIsTuningBuild = false;
#endif

// How the PVS may depart from plain alpha-beta.
struct Selectivity {
  // Off: no reductions, extensions, margins or quiescence, so the value is minimax's.
  bool pruning = true;
  uint8_t width = 0;  // Search only this many moves at a node, best first. Zero means all.
  // For a team's members, which would otherwise each repeat the whole principal line.
  bool table_settles_pv = false;
};

// A job's own values, in place of its profile's. Only a tuning build has room for them.
class JobTunables {
 public:
#ifdef FOXHOUND_TUNING
  void set(const Tunables& values) {
    values_ = values;
    is_set_ = true;
  }
  FH_HD const Tunables* or_else(const Tunables* usual) const { return is_set_ ? &values_ : usual; }

 private:
  Tunables values_;
  bool is_set_ = false;
#else
  static void set(const Tunables& /*values*/) {}
  FH_HD static const Tunables* or_else(const Tunables* usual) { return usual; }
#endif
};

// How the search reads them: `tuned.futility_margin()`.
class Tuned {
 public:
  FH_HD explicit Tuned(const Tunables* values) : values_(values) {}

#define FH_READ(name, value, lowest, highest) \
  FH_HD int name() const { return kIsTuningBuild ? values_->name : (value); }
  FH_TUNABLES(FH_READ)
#undef FH_READ

 private:
  const Tunables* values_;
};

}  // namespace foxhound
