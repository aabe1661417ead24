#include "engine/search/table/table.hpp"

#include <gtest/gtest.h>

#include <map>

#include "engine/core/random.hpp"

namespace foxhound {
namespace {

TableEntry entry_at(uint64_t key, int depth, Bound bound = Bound::kLower, Move move = Move(1)) {
  return {key, move, Score(depth), Depth(depth), bound, false};
}

TEST(TableEntry, KeepsEveryFieldApart) {
  Random random(1);
  for (int i = 0; i < 5000; ++i) {
    const uint64_t key = random.next();
    const auto move = Move(random.below(1 << kMoveBits));
    const Score score = -Score::kWin + random.below(2 * points(Score::kWin) + 1);
    const auto depth = Depth(random.below(plies(Depth::kMax) + 1));
    const auto bound = Bound(1 + random.below(3));
    const bool was_pv = random.below(2) == 0;
    const bool is_imported = random.below(2) == 0;
    const uint32_t generation = random.below(TableEntry::kGenerations);
    TableEntry entry(key, Move::kNull, score, depth, bound, was_pv);
    if (is_imported) entry = entry.imported();
    entry = entry.with_generation(15).with_generation(generation).with_move(move);
    ASSERT_TRUE(entry.is_for(key) &&
                !entry.is_for(key ^ 1 << random.below(TableEntry::kCheckBits)));
    ASSERT_TRUE(entry.move() == move && entry.score() == score && entry.depth() == depth &&
                entry.bound() == bound && entry.was_pv() == was_pv &&
                entry.is_imported() == is_imported && entry.generation() == generation);
  }
}

// With one bucket, all keys compete.
class OneBucket : public ::testing::Test {
 protected:
  void store(uint64_t key, int depth) { table_.store(key, entry_at(key, depth)); }
  bool holds(uint64_t key) const { return table_.probe(key).exists(); }
  int depth_of(uint64_t key) const { return plies(table_.probe(key).depth()); }

  Table table_{sizeof(TableBucket)};
};

TEST_F(OneBucket, ANewPositionEvictsTheShallowestAndNothingElse) {
  Random random(2);
  std::map<uint64_t, int> held;
  for (uint64_t key = 0; key < 500; ++key) {
    const int depth = random.below(key / 5 + 1);
    store(key, depth);
    int shallowest = plies(Depth::kMax);
    for (const auto& other : held) shallowest = std::min(shallowest, other.second);
    std::erase_if(held, [&](const auto& other) {
      EXPECT_EQ(other.second, holds(other.first) ? depth_of(other.first) : shallowest);
      return !holds(other.first);
    });
    held[key] = depth;
    ASSERT_TRUE(holds(key));
    ASSERT_EQ(held.size(), std::min<size_t>(key + 1, TableBucket::kSlots));
  }
}

TEST_F(OneBucket, AnOldEntryGivesWayBeforeAShallowerFreshOneAlsoAsGenerationsWrap) {
  for (uint32_t first = 0; first < TableEntry::kGenerations; ++first) {
    table_.clear();
    for (uint32_t i = 0; i < first; ++i) table_.next_generation();
    store(1, 10);
    for (int i = 0; i < 3; ++i) table_.next_generation();
    EXPECT_EQ(table_.permille_full(), 0);
    for (uint64_t key = 2; key <= 5; ++key) store(key, 5);
    EXPECT_FALSE(holds(1));
    EXPECT_EQ(table_.permille_full(), 1000);
  }
}

TEST_F(OneBucket, APositionKeepsOneSlotItsMoveAndAMuchDeeperResult) {
  table_.store(1, entry_at(1, 10, Bound::kLower, Move(77)));
  table_.store(1, entry_at(1, 11, Bound::kUpper, Move::kNone));
  EXPECT_EQ(table_.probe(1).move(), Move(77));
  store(1, 2);
  EXPECT_EQ(depth_of(1), 11);
  store(1, 10);
  EXPECT_EQ(depth_of(1), 10);
  table_.next_generation();
  store(1, 2);
  EXPECT_EQ(depth_of(1), 2);
  EXPECT_EQ(table_.permille_full(), 250);
  table_.clear();
  EXPECT_FALSE(holds(1));
}

TEST(Replacement, NeitherAnImportNorATeamsEntryReplacesADeeperOne) {
  Random random(3);
  for (int i = 0; i < 2000; ++i) {
    const bool is_import = random.below(2) == 0;
    const TableEntry old = entry_at(9, random.below(12), Bound(1 + random.below(3)));
    const TableEntry fresh = entry_at(9, random.below(12), Bound(1 + random.below(3)));
    const int slot = random.below(TableBucket::kSlots);
    TableBucket bucket{};
    bucket.words[slot] = old.word();
    const Placement place = place_entry(bucket, is_import ? fresh.imported() : fresh, !is_import);
    ASSERT_EQ(place.slot, fresh.depth() < old.depth() ? -1 : slot);
  }
}

TEST(Replacement, TheCpusOwnResultReplacesASlightlyDeeperImport) {
  TableBucket bucket{};
  bucket.words[2] = entry_at(9, 10, Bound::kUpper).imported().word();
  EXPECT_EQ(place_entry(bucket, entry_at(9, 8, Bound::kLower), false).slot, 2);
  EXPECT_EQ(place_entry(bucket, entry_at(9, 4, Bound::kLower), false).slot, -1);
}

}  // namespace
}  // namespace foxhound
