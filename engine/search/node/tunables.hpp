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
  X(policy_weight, 42, 0, 250, 8)                  \
  X(hopeful_history, 7000, 0, 32000, 2500)         \
  X(lag_limit, 17236, 8000, 32000, 3000)           \
  X(threat_relief, 800, 0, 6000, 400)              \
  X(killer_bonus, 13537, 0, 32000, 2500)           \
  X(check_bonus, 13148, 0, 24000, 1500)            \
  X(noisy_prize_weight, 15769, 2000, 20000, 1500)  \
  X(history_pawns, 8, 0, 32, 2)                    \
  X(history_one_ply_up, 20, 0, 32, 2)              \
  X(history_two_plies_up, 15, 0, 32, 2)            \
  X(history_four_plies_up, 6, 0, 32, 2)            \
  X(history_bonus_slope, 358, 60, 700, 35)         \
  X(history_bonus_offset, 0, -200, 250, 35)        \
  X(history_bonus_limit, 2154, 500, 5000, 250)     \
  X(history_bonus_margin, 23, 0, 200, 10)          \
  X(history_bonus_tried, 40, 0, 150, 24)           \
  X(history_easy_share, 9, 0, 64, 16)              \
  X(history_noisy_share, 91, 16, 160, 12)          \
  X(history_context_share, 72, 16, 160, 12)        \
  X(history_malus_slope, 482, 60, 900, 40)         \
  X(history_malus_offset, 67, -200, 250, 35)       \
  X(history_malus_limit, 1918, 500, 5000, 250)     \
  X(fail_low_bonus, 67, 0, 200, 12)                \
  X(fail_low_surprise, 41, 0, 150, 10)             \
  X(lmr_success_bonus, 927, 0, 4000, 450)          \
  X(table_cut_malus, 263, 0, 800, 100)             \
  X(static_history_slope, 197, 0, 800, 45)         \
  X(static_history_offset, -190, -500, 1000, 120)  \
  X(static_history_limit, 811, 0, 3000, 160)       \
  X(correction_pawns, 49, 0, 160, 8)               \
  X(correction_non_pawns, 58, 0, 160, 8)           \
  X(correction_minors, 34, 0, 160, 8)              \
  X(correction_last_moves, 51, 0, 160, 8)          \
  X(correction_last_move, 24, 0, 160, 12)          \
  X(correction_rate, 160, 10, 400, 20)             \
  X(correction_limit, 4288, 1000, 8000, 500)       \
  X(fifty_move_damping, 44, 0, 80, 0)              \
  X(decided_score, 400, 100, 20000, 0)             \
  X(margin_imbalance, 22, 0, 100, 10)              \
  X(hindsight_reduction, 3, 1, 16, 0)              \
  X(hindsight_margin, 46, 0, 20000, 7)             \
  X(rfp_depth, 12, 0, 20, 0)                       \
  X(rfp_margin, 37, 4, 80, 4)                      \
  X(rfp_square, 24, 0, 80, 5)                      \
  X(rfp_improving, 20, 0, 80, 5)                   \
  X(rfp_correction, 35, 0, 128, 8)                 \
  X(rfp_was_pv, 33, 0, 150, 9)                     \
  X(rfp_menace, 16, 0, 90, 9)                      \
  X(rfp_no_entry, 6, 0, 60, 5)                     \
  X(rfp_last_gain, 4, 0, 64, 4)                    \
  X(rfp_table_lead, 42, 0, 2000, 25)               \
  X(rfp_least, 12, 0, 40, 3)                       \
  X(rfp_blend, 34, 0, 64, 6)                       \
  X(razoring_depth, 3, 0, 8, 0)                    \
  X(razoring_margin, 32, 8, 100, 5)                \
  X(nmp_depth, 4, 2, 128, 0)                       \
  X(nmp_margin, 81, -50, 150, 10)                  \
  X(nmp_margin_slope, 6, 0, 25, 1)                 \
  X(nmp_menace, 36, 0, 150, 18)                    \
  X(nmp_reduction, 3930, 2048, 7000, 350)          \
  X(nmp_slope, 339, 100, 600, 35)                  \
  X(nmp_surplus, 13, 0, 50, 3)                     \
  X(nmp_verification_depth, 12, 4, 128, 0)         \
  X(iir_depth, 4, 2, 128, 0)                       \
  X(singular_depth, 6, 4, 128, 0)                  \
  X(singular_base, 3, 0, 20, 2)                    \
  X(singular_margin, 31, 6, 120, 5)                \
  X(singular_was_pv, 26, 0, 100, 6)                \
  X(double_extension_margin, 16, -10, 1000, 2)     \
  X(double_extension_pv, 100, 0, 1000, 15)         \
  X(triple_extension_margin, 35, 0, 20000, 7)      \
  X(shallow_singular_margin, 9, -20, 20000, 5)     \
  X(lmp_base, 191, 32, 512, 24)                    \
  X(lmp_slope, 24, 8, 96, 5)                       \
  X(lmp_improving_base, 302, 32, 768, 36)          \
  X(lmp_improving_slope, 57, 16, 160, 9)           \
  X(lmp_history, 8, 0, 24, 2)                      \
  X(lmp_lag, 5, 0, 20, 2)                          \
  X(lmp_deficit, 32, 0, 80, 15)                    \
  X(futility_depth, 7, 0, 16, 0)                   \
  X(futility_base, 57, 0, 200, 8)                  \
  X(futility_margin, 34, 4, 120, 6)                \
  X(futility_history, 49, 0, 140, 10)              \
  X(futility_lag, 60, 0, 160, 12)                  \
  X(futility_count, 2, 0, 20, 2)                   \
  X(futility_table, 30, 0, 64, 10)                 \
  X(futility_entry, 4, 0, 60, 6)                   \
  X(futility_menace, 10, 0, 80, 12)                \
  X(history_pruning_margin, 7169, 500, 32000, 700) \
  X(bad_noisy_depth, 5, 0, 10, 0)                  \
  X(bad_noisy_margin, 53, 8, 150, 8)               \
  X(see_good_noisy_history, 13, 0, 40, 3)          \
  X(see_quiet_margin, 28, 2, 80, 4)                \
  X(see_quiet_history, 5, 0, 30, 3)                \
  X(see_check_margin, 30, 0, 200, 15)              \
  X(see_noisy_margin, 94, 20, 200, 12)             \
  X(see_noisy_history, 16, 0, 40, 3)               \
  X(lmr_base, 830, -500, 2200, 140)                \
  X(lmr_slope, 201, 80, 400, 18)                   \
  X(lmr_history, 49, 0, 250, 14)                   \
  X(lmr_noisy_history, 98, 0, 250, 18)             \
  X(lmr_lag, 40, 0, 100, 9)                        \
  X(lmr_quiet, 359, -500, 1500, 140)               \
  X(lmr_into_threat, 901, 0, 2000, 220)            \
  X(lmr_deficit, 5, 0, 24, 3)                      \
  X(lmr_correction, 78, 0, 400, 25)                \
  X(lmr_noisy, 1671, 0, 3500, 220)                 \
  X(lmr_bad_noisy, 992, 0, 3000, 220)              \
  X(lmr_gives_check, 1081, 0, 2500, 180)           \
  X(lmr_cut_node, 1480, 0, 3200, 200)              \
  X(lmr_was_pv, 890, 0, 2500, 180)                 \
  X(lmr_was_pv_cut, 333, 0, 1500, 220)             \
  X(lmr_singular, 321, 0, 1500, 200)               \
  X(lmr_pv, 750, 0, 2500, 180)                     \
  X(lmr_in_check, 529, 0, 2000, 180)               \
  X(lmr_table_move_noisy, 590, 0, 2000, 180)       \
  X(lmr_not_improving, 844, 0, 2000, 150)          \
  X(lmr_alpha_raised, 122, 0, 2000, 180)           \
  X(lmr_cutoffs, 1099, 0, 2000, 180)               \
  X(lmr_table_fails_low, 403, 0, 2000, 180)        \
  X(lmr_table_deep, 171, 0, 2000, 180)             \
  X(lmr_deeper_margin, 22, 0, 80, 4)               \
  X(lmr_shallower_margin, 9, 0, 20, 2)             \
  X(fail_high_blend, 71, 0, 128, 14)               \
  X(qsearch_futility_margin, 75, 0, 200, 9)        \
  X(qsearch_futility_slope, 20, 0, 400, 25)        \
  X(qsearch_history, 9, 0, 60, 3)                  \
  X(qsearch_moves, 3, 1, 64, 0)                    \
  X(qsearch_blend, 19, 0, 64, 6)                   \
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
