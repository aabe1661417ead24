#include "book/io/output_file.hpp"

#include <gtest/gtest.h>

#include <thread>

#include "book/io/state_file.hpp"
#include "tests/support/refusal.hpp"
#include "tests/support/scratch_folder.hpp"

namespace foxhound {
namespace {

using testing::is_refused;

constexpr FileKind kNotes{"notes",
                          [](std::string_view start) { return start.starts_with("note"); }};

class OutputTest : public ::testing::Test {
 protected:
  ScratchFolder folder_;
  std::string path_ = folder_.path("out");
};

TEST_F(OutputTest, AWholeFileAppearsOnlyWhenCommitted) {
  folder_.write("out", "note 1");
  WholeFile(path_, kNotes).write("note 2");
  EXPECT_EQ(folder_.read("out"), "note 1");
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder_.path("")), {}), 1);
  WholeFile file(path_, kNotes);
  for (const char* text : {"note three", "note 4"}) {
    file.write(text);
    EXPECT_NE(folder_.read("out"), text);
    file.commit();
    EXPECT_EQ(folder_.read("out"), text);
  }
}

TEST_F(OutputTest, AWholeFileKeepsLinksAndPermissions) {
  constexpr auto kPrivate =
      std::filesystem::perms::owner_read | std::filesystem::perms::owner_write;
  folder_.write("real", "note 1");
  std::filesystem::permissions(folder_.path("real"), kPrivate);
  std::filesystem::create_symlink("real", path_);
  WholeFile file(path_, kNotes);
  file.write("note 2");
  file.commit();
  EXPECT_EQ(folder_.read("real"), "note 2");
  EXPECT_EQ(std::filesystem::status(path_).permissions(), kPrivate);
}

TEST_F(OutputTest, AFileOfAnotherKindStaysEvenIfItComesLate) {
  WholeFile file(path_, kNotes);
  folder_.write("out", "letter");
  EXPECT_TRUE(is_refused("is not notes", [&] { file.commit(); }));
  EXPECT_EQ(folder_.read("out"), "letter");
}

TEST_F(OutputTest, EachWayOfWritingLocksOutBoth) {
  const auto expect_locked = [&] {
    EXPECT_TRUE(is_refused("in use", [&] { const WholeFile second(path_, kNotes); }));
    EXPECT_TRUE(is_refused("in use", [&] { const AppendFile second(path_, kNotes); }));
  };
  {
    WholeFile first(path_, kNotes);
    EXPECT_TRUE(is_refused("in use", [&] { const WholeFile second(path_, kNotes); }));
    first.commit();
    expect_locked();
  }
  const AppendFile first(path_, kNotes);
  expect_locked();
}

TEST_F(OutputTest, ALockThatIsAboutToGoIsWaitedFor) {
  folder_.write("out", "note 1");
  auto holder = std::make_unique<WritableFile>(path_);
  ASSERT_TRUE(holder->try_lock());
  const std::jthread dying([&] {
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
    holder.reset();
  });
  WholeFile file(path_, kNotes);
  file.write("note 2");
  file.commit();
  EXPECT_EQ(folder_.read("out"), "note 2");
}

TEST_F(OutputTest, AMarkAllowsOnlyTheAnnouncedBytesAfterIt) {
  AppendFile::Mark mark;
  {
    AppendFile file(path_, kNotes);
    file.write("note");
    file.mark();
    file.write(" 1");
    mark = file.mark(" 2");
  }
  const std::pair<const char*, bool> cases[] = {{"note 1", true},
                                                {"note 1 2", true},
                                                {"note", false},
                                                {"note 7", false},
                                                {"note 1 2!", false}};
  for (const auto& [text, matches] : cases) {
    folder_.write("out", text);
    EXPECT_EQ(AppendFile(path_, kNotes).matches(mark), matches) << text;
  }
}

TEST_F(OutputTest, AnEarlierStateNeedsOnlyWhatItsVersionHad) {
  uint64_t games = 7;
  uint64_t bytes = 9;
  StateFile(path_, {"foxhound-test", 1, "a test"}, {{"depth", "3"}, {"gone", "x"}})
      .save({{"games", {&games, 1}}});
  games = 0;
  const std::vector<StateFile::Row> rows = {{"games", {&games, 1}}, {"bytes", {&bytes, 1}}};
  const auto changed = [&](int version, const RunIdentity& identity) {
    return StateFile(path_, {"foxhound-test", version, "a test"}, identity).read(rows).changed;
  };
  using Names = std::vector<std::string>;
  EXPECT_EQ(changed(2, {{"depth", "3"}, {"net", "y"}}), Names{});
  EXPECT_EQ(games, 7U);
  EXPECT_EQ(bytes, 9U);
  EXPECT_EQ(changed(2, {{"depth", "4"}}), Names{"depth"});
  EXPECT_EQ(changed(1, {{"depth", "3"}, {"net", "y"}}), (Names{"net", "gone"}));
}

}  // namespace
}  // namespace foxhound
