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
  kProbCut,   // Do the best noisy moves beat beta by a margin, at a lower depth?
  kSingular,  // Do all moves but the table's fall short of it, at half the depth?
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
    kExpectsCut = 2,
    kInCheck = 4,
    kImproving = 8,
    kWasPv = 16,
    kTableMoveIsNext = 32,
    kMoveIsNoisy = 64,
    kBestIsNoisy = 128,
    kHoldsClaim = 256,
    kPickerIsDone = 512,
  };

  uint64_t key;
  TableEntry entry;
  Window window;
  Score best;
  Score evaluation;  // Corrected. -kInfinite in check.
  Depth depth;
  Depth child_depth;  // For `move`, before reduction.
  uint32_t flags;
  int32_t slot;  // Of `move`.
  MovePicker picker;
  Move move;
  Move best_move;
  int32_t move_count;
  int32_t tried_count;
  Phase phase;
  Probe probe;
  int32_t put_off_count;
  int32_t double_extensions;  // On the line to here.

  FH_HD bool has(uint32_t flag) const { return (flags & flag) != 0; }
  FH_HD void set(Flag flag, bool value) { flags = value ? flags | flag : flags & ~flag; }
};

// A move that a team-mate was searching, to be taken up last.
struct PutOffMove {
  Move move;
  int32_t reduction;  // Negative for the node's first move, whose depth it then holds.

  FH_HD static PutOffMove first(Move move, Depth depth) { return {move, -1 - plies(depth)}; }
  FH_HD bool is_first() const { return reduction < 0; }
  FH_HD Depth first_depth() const { return Depth(-1 - reduction); }
};

struct alignas(32) Ply {
  static constexpr int kMostTried = 32;
  static constexpr int kMostPutOff = 40;

  Frame frame;
  uint64_t threats;  // Where the node wants quiet moves.
  Move killer;
  int32_t line_length;
  // The node's own window and depth, during kProbCut and kSingular.
  Window saved_window;
  Depth saved_depth;
  uint16_t tried[kMostTried];  // History counters.
  PutOffMove put_off[kMostPutOff];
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
  // Nodes look two plies up, and clear the killer one ply down.
  static constexpr int kAboveRoot = 2;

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
    Lanes::for_each(kAboveRoot + 1, [&](int i) {
      padded_plies[i].frame.slot = History::kNoSlot;
      padded_plies[i].frame.move = Move::kNone;
      padded_plies[i].frame.evaluation = -Score::kInfinite;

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
      root.double_extensions = 0;
      root.picker.place(0);
      at(0).line_length = 0;
      first_root_move = first_move;
      cursor = {0, false, Score::kDraw};
    });
  }
};

}  // namespace foxhound
