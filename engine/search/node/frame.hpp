// The search's explicit stack. All of a paused search is in it, so it can resume anywhere.
#pragma once

#include "engine/core/drawing_keys.hpp"
#include "engine/core/game.hpp"
#include "engine/search/node/move_picker.hpp"
#include "engine/search/table/table_entry.hpp"

namespace foxhound {

// What a node's move loop is for.
enum class Phase : uint32_t {
  kMain,
  kQuiescence,
  kVerification,  // Does a real move do as well as the null move did, at its depth?
  kSingular,      // Do all moves but the table's fall short of it, at half the depth?
};

// What the child being searched will tell.
enum class Probe : uint32_t {
  kNullMove,
  kReduced,  // A null window at less depth; a success is searched again.
  kScout,    // A null window; in a PV node a success is searched again.
  kFinal,
};

struct alignas(16) Frame {
  enum Flag : uint32_t {
    kPv = 1,
    kCutNode = 2,
    kInCheck = 4,
    kImproving = 8,
    kWasPv = 16,
    kTableMoveIsNext = 32,
    kMoveIsNoisy = 64,
    kBestIsNoisy = 128,
    kHoldsClaim = 256,
    kPickerIsDone = 512,
    kTableMoveIsNoisy = 1024,
    kIsVerifying = 2048,  // At or below a null move's verification, where none may pass.
    kHasTopMerit = 4096,
  };
  // Above the flags stand the plies by which the move to here was reduced.
  static constexpr int kReductionShift = 24;

  uint64_t key;
  TableEntry entry;
  Window window;
  Score best;
  Score static_eval;  // Corrected. -kInfinite in check.
  Depth depth;
  Depth child_depth;  // For `move`, before reduction.
  uint32_t flags;
  int32_t slot;  // Of `move`, as History::slot_of.
  MovePicker picker;
  Move move;
  Move best_move;
  int32_t move_count;
  int32_t tried_count;
  Phase phase;
  Probe probe;
  int32_t deferred_count;
  int32_t plies_since_null;  // Very many if there was none.

  FH_HD bool has(uint32_t flag) const { return (flags & flag) != 0; }
  FH_HD int reduction() const { return static_cast<int>(flags >> kReductionShift); }
  FH_HD bool wants_quiet_moves() const { return phase != Phase::kQuiescence || has(kInCheck); }
  FH_HD void set(Flag flag, bool value) { flags = value ? flags | flag : flags & ~flag; }

  // A warp's new frame still holds its parent's. Writing over that after the evaluation lets the
  // evaluation have those registers.
  FH_HD void forget_move_loop() {
    entry = kNoEntry;
    best = Score::kDraw;
    child_depth = Depth::kZero;
    move = best_move = Move::kNone;
    slot = move_count = tried_count = deferred_count = 0;
    phase = Phase::kMain;
    probe = Probe::kNullMove;
    picker.start(false);
  }
};

// A move that a team-mate was searching, to be taken up last.
struct DeferredMove {
  Move move;
  int32_t reduction;  // Negative for the node's first move, whose depth it then holds.

  FH_HD static DeferredMove first(Move move, Depth depth) { return {move, -1 - plies(depth)}; }
  FH_HD bool is_first() const { return reduction < 0; }
  FH_HD Depth first_depth() const { return Depth(-1 - reduction); }
};

struct alignas(32) Ply {
  static constexpr int kMostTried = 32;
  static constexpr int kMostDeferred = 40;

  Frame frame;
  // These two are set where the node wants quiet moves.
  uint64_t threats;
  History::Rows rows;
  int32_t top_merit;   // Of the first quiet move that the picker gave.
  int32_t correction;  // Of the static evaluation.
  int32_t cutoffs;     // At this ply, since the node two plies up was opened.
  Move killer;
  int32_t line_length;
  // The node's own window and depth, during a trial.
  Window saved_window;
  Depth saved_depth;
  History::Key best_tried;
  History::Key tried[kMostTried];
  DeferredMove deferred[kMostDeferred];
};

// Where a paused search stands.
struct Cursor {
  int ply;
  bool is_returning;  // With `value`, from the node at `ply`. Otherwise that node is to be entered.
  Score value;
};

template <int kPlyLimit, int kLineLimit>
struct SearchStack {
  static constexpr int kPlies = kPlyLimit;
  static constexpr int kLongestLine = kLineLimit;
  static constexpr int kMovesPerPly = 64;  // On average over a line.
  // Nodes look four plies up, and clear what is two plies down.
  static constexpr int kAboveRoot = 4;

  Ply padded_plies[kAboveRoot + kPlies + 1];
  uint32_t moves[kPlies * kMovesPerPly];
  Move lines[kPlies + 1][kLongestLine];
  DrawingKeys drawing_keys;
  Cursor cursor;
  int ply_limit;     // At most kPlies.
  Score line_score;  // Of the root's line.
  Move first_root_move;

  FH_HD Ply& at(int ply) { return padded_plies[kAboveRoot + ply]; }
  FH_HD const Ply& at(int ply) const { return padded_plies[kAboveRoot + ply]; }

  // Before the first search of a position.
  template <class Lanes>
  FH_HD void reset(int most_plies) {
    Lanes::once([&] { ply_limit = most_plies; });
    Lanes::for_each(kAboveRoot + 2, [&](int i) {
      padded_plies[i].frame.slot = History::kNoSlot;
      padded_plies[i].frame.move = Move::kNone;
      padded_plies[i].frame.static_eval = -Score::kInfinite;
      padded_plies[i].frame.flags = 0;
      padded_plies[i].cutoffs = 0;
      padded_plies[i].killer = Move::kNone;
    });
  }

  // `first_move` is legal or kNone.
  template <class Lanes>
  FH_HD void start(Depth depth, Window window, Move first_move) {
    Lanes::once([&] {
      Frame& root = at(0).frame;
      root.window = window;
      root.depth = depth;
      root.flags = window.beta - window.alpha > 1 ? Frame::kPv : 0U;
      root.plies_since_null = kMaxPly;
      at(1).cutoffs = 0;
      root.picker.place(0);
      at(0).line_length = 0;
      first_root_move = first_move;
      cursor = {0, false, Score::kDraw};
    });
  }
};

}  // namespace foxhound
