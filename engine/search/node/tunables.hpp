// Every number that steers the search, declared once with its range.
#pragma once

#include <cstdint>
#include <string_view>

#include "engine/core/portable.hpp"

namespace foxhound {

// X(name, default, lowest, highest, step). `foxhound tune` tries a step either way, and by default
// leaves those with none alone. Reductions are in 1/1024 of a ply.
#define FH_TUNABLES(X)                             \
  X(aspiration_window, 8, 2, 30, 1)                \
  X(policy_weight, 36, 0, 250, 8)                  \
  X(hopeful_history, 7000, 0, 32000, 2500)         \
  X(lag_limit, 18068, 8000, 32000, 3000)           \
  X(threat_relief, 654, 0, 6000, 400)              \
  X(killer_bonus, 13224, 0, 32000, 2500)           \
  X(check_bonus, 12960, 0, 24000, 1500)            \
  X(noisy_prize_weight, 14920, 2000, 20000, 1500)  \
  X(history_pawns, 9, 0, 32, 2)                    \
  X(history_one_ply_up, 20, 0, 32, 2)              \
  X(history_two_plies_up, 14, 0, 32, 2)            \
  X(history_four_plies_up, 4, 0, 32, 2)            \
  X(history_bonus_slope, 397, 60, 700, 35)         \
  X(history_bonus_offset, 24, -200, 250, 35)       \
  X(history_bonus_limit, 2136, 500, 5000, 250)     \
  X(history_bonus_margin, 28, 0, 200, 10)          \
  X(history_easy_share, 16, 0, 64, 16)             \
  X(history_noisy_share, 95, 16, 160, 12)          \
  X(history_malus_slope, 458, 60, 900, 40)         \
  X(history_malus_offset, 68, -200, 250, 35)       \
  X(history_malus_limit, 1654, 500, 5000, 250)     \
  X(fail_low_bonus, 67, 0, 200, 12)                \
  X(fail_low_surprise, 37, 0, 150, 10)             \
  X(lmr_success_bonus, 900, 0, 4000, 450)          \
  X(table_cut_malus, 150, 0, 800, 100)             \
  X(static_history_slope, 177, 0, 800, 45)         \
  X(static_history_offset, -163, -500, 1000, 120)  \
  X(static_history_limit, 794, 0, 3000, 160)       \
  X(correction_pawns, 45, 0, 160, 8)               \
  X(correction_non_pawns, 56, 0, 160, 8)           \
  X(correction_minors, 34, 0, 160, 8)              \
  X(correction_last_moves, 52, 0, 160, 8)          \
  X(correction_last_move, 18, 0, 160, 12)          \
  X(correction_rate, 157, 10, 400, 20)             \
  X(correction_limit, 4283, 1000, 8000, 500)       \
  X(fifty_move_damping, 39, 0, 80, 0)              \
  X(decided_score, 400, 100, 20000, 0)             \
  X(margin_imbalance, 23, 0, 100, 10)              \
  X(hindsight_reduction, 3, 1, 16, 0)              \
  X(hindsight_margin, 45, 0, 20000, 7)             \
  X(rfp_depth, 12, 0, 20, 0)                       \
  X(rfp_margin, 33, 4, 80, 4)                      \
  X(rfp_square, 23, 0, 80, 5)                      \
  X(rfp_improving, 23, 0, 80, 5)                   \
  X(rfp_correction, 32, 0, 128, 8)                 \
  X(rfp_was_pv, 30, 0, 150, 9)                     \
  X(rfp_no_entry, 10, 0, 60, 5)                    \
  X(rfp_last_gain, 4, 0, 64, 4)                    \
  X(rfp_table_lead, 40, 0, 2000, 25)               \
  X(rfp_least, 11, 0, 40, 3)                       \
  X(rfp_blend, 30, 0, 64, 6)                       \
  X(razoring_depth, 3, 0, 8, 0)                    \
  X(razoring_margin, 26, 8, 100, 5)                \
  X(nmp_depth, 4, 2, 128, 0)                       \
  X(nmp_margin, 79, -50, 150, 10)                  \
  X(nmp_margin_slope, 6, 0, 25, 1)                 \
  X(nmp_reduction, 3751, 2048, 7000, 350)          \
  X(nmp_slope, 325, 100, 600, 35)                  \
  X(nmp_surplus, 13, 0, 50, 3)                     \
  X(nmp_verification_depth, 12, 4, 128, 0)         \
  X(iir_depth, 4, 2, 128, 0)                       \
  X(singular_depth, 6, 4, 128, 0)                  \
  X(singular_base, 2, 0, 20, 2)                    \
  X(singular_margin, 30, 6, 120, 5)                \
  X(singular_was_pv, 23, 0, 100, 6)                \
  X(double_extension_margin, 12, -10, 1000, 2)     \
  X(double_extension_pv, 97, 0, 1000, 15)          \
  X(triple_extension_margin, 31, 0, 20000, 7)      \
  X(shallow_singular_margin, 12, -20, 20000, 5)    \
  X(lmp_base, 203, 32, 512, 24)                    \
  X(lmp_slope, 31, 8, 96, 5)                       \
  X(lmp_improving_base, 321, 32, 768, 36)          \
  X(lmp_improving_slope, 58, 16, 160, 9)           \
  X(lmp_history, 8, 0, 24, 2)                      \
  X(lmp_lag, 4, 0, 20, 2)                          \
  X(futility_depth, 7, 0, 16, 0)                   \
  X(futility_base, 49, 0, 200, 8)                  \
  X(futility_margin, 37, 4, 120, 6)                \
  X(futility_history, 37, 0, 140, 10)              \
  X(futility_lag, 56, 0, 160, 12)                  \
  X(futility_count, 1, 0, 20, 2)                   \
  X(futility_table, 25, 0, 64, 10)                 \
  X(futility_entry, 3, 0, 60, 6)                   \
  X(history_pruning_margin, 7496, 500, 32000, 700) \
  X(bad_noisy_depth, 5, 0, 10, 0)                  \
  X(bad_noisy_margin, 53, 8, 150, 8)               \
  X(see_good_noisy_history, 13, 0, 40, 3)          \
  X(see_quiet_margin, 25, 2, 80, 4)                \
  X(see_check_margin, 23, 0, 200, 15)              \
  X(see_noisy_margin, 97, 20, 200, 12)             \
  X(see_noisy_history, 14, 0, 40, 3)               \
  X(lmr_base, 716, -500, 2200, 140)                \
  X(lmr_slope, 201, 80, 400, 18)                   \
  X(lmr_history, 36, 0, 250, 14)                   \
  X(lmr_noisy_history, 88, 0, 250, 18)             \
  X(lmr_lag, 43, 0, 100, 9)                        \
  X(lmr_quiet, 318, -500, 1500, 140)               \
  X(lmr_into_threat, 786, 0, 2000, 220)            \
  X(lmr_deficit, 7, 0, 24, 3)                      \
  X(lmr_correction, 96, 0, 400, 25)                \
  X(lmr_noisy, 1654, 0, 3500, 220)                 \
  X(lmr_bad_noisy, 925, 0, 3000, 220)              \
  X(lmr_gives_check, 1024, 0, 2500, 180)           \
  X(lmr_cut_node, 1468, 0, 3200, 200)              \
  X(lmr_was_pv, 784, 0, 2500, 180)                 \
  X(lmr_pv, 679, 0, 2500, 180)                     \
  X(lmr_in_check, 464, 0, 2000, 180)               \
  X(lmr_table_move_noisy, 675, 0, 2000, 180)       \
  X(lmr_not_improving, 829, 0, 2000, 150)          \
  X(lmr_alpha_raised, 190, 0, 2000, 180)           \
  X(lmr_cutoffs, 1052, 0, 2000, 180)               \
  X(lmr_table_fails_low, 354, 0, 2000, 180)        \
  X(lmr_table_deep, 204, 0, 2000, 180)             \
  X(lmr_deeper_margin, 22, 0, 80, 4)               \
  X(lmr_shallower_margin, 9, 0, 20, 2)             \
  X(fail_high_blend, 70, 0, 128, 14)               \
  X(qsearch_futility_margin, 77, 0, 200, 9)        \
  X(qsearch_futility_slope, 27, 0, 400, 25)        \
  X(qsearch_history, 8, 0, 60, 3)                  \
  X(qsearch_moves, 3, 1, 64, 0)                    \
  X(qsearch_blend, 23, 0, 64, 6)                   \
  X(thread_defer_depth, 3, 1, 64, 0)               \
  X(thread_spread_eighths, 6, 0, 8, 0)             \
  X(team_defer_depth, 3, 1, 64, 0)                 \
  X(team_spread_eighths, 4, 0, 8, 0)               \
  X(team_lead_eighths, 4, 0, 8, 0)                 \
  X(team_lmr_discount, 768, 0, 4096, 0)            \
  X(team_export_depth, 4, 1, 64, 0)                \
  X(leaf_export_depth, 4, 1, 64, 0)                \
  X(cpu_export_depth, 3, 1, 64, 0)                 \
  X(offload_least_milliseconds, 10, 0, 1000, 0)    \
  X(time_first_share, 20, 10, 100, 0)              \
  X(time_last_share, 78, 10, 150, 0)               \
  X(time_increments_ahead, 37, 0, 80, 0)           \
  X(time_hard_share, 60, 10, 80, 0)                \
  X(time_by_stability, 54, 0, 120, 0)              \
  X(time_by_score, 37, 0, 100, 0)                  \
  X(time_by_nodes, 172, 0, 250, 0)

struct Tunables {
#define FH_DECLARE(name, value, lowest, highest, step) int16_t name = value;
  FH_TUNABLES(FH_DECLARE)
#undef FH_DECLARE
};

struct TunableInfo {
  std::string_view name;
  int16_t Tunables::*field;
  int lowest;
  int highest;
  int step;
};

inline constexpr TunableInfo kTunableList[] = {
#define FH_DESCRIBE(name, value, lowest, highest, step) \
  {#name, &Tunables::name, lowest, highest, step},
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
  // Off for training games: a net that learnt from compressed scores would compress them twice.
  bool compresses_scores = true;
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
  FH_HD const Tunables* own() const { return &values_; }

 private:
  Tunables values_;
  bool is_set_ = false;
#else
  static void set(const Tunables& /*values*/) {}
  FH_HD static const Tunables* or_else(const Tunables* usual) { return usual; }
  FH_HD static const Tunables* own() { return nullptr; }
#endif
};

// How the search reads them: `tuned.futility_margin()`.
class Tuned {
 public:
  FH_HD explicit Tuned(const Tunables* values) : values_(values) {}

#define FH_READ(name, value, lowest, highest, step) \
  FH_HD int name() const { return kIsTuningBuild ? values_->name : (value); }
  FH_TUNABLES(FH_READ)
#undef FH_READ

 private:
  const Tunables* values_;
};

}  // namespace foxhound
