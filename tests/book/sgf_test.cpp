#include "book/sgf/sgf.hpp"

#include "tests/support/refusal.hpp"

namespace foxhound {
namespace {

std::vector<go::Position> go_positions(const std::string& properties) {
  LineReader lines(open_memory("(;SZ[9]" + properties + ")"));
  return read_sgf(lines, 0);
}

TEST(Sgf, ReadsKomiInPointsStonesAndHundredths) {
  const std::pair<std::string, int> cases[] = {{"7.5", 15}, {"7,5", 15}, {"3.75", 15}, {"375", 15},
                                               {"750", 15}, {"650", 13}, {"100", 200}, {"-4", -8}};
  for (const auto& [komi, halves] : cases) {
    EXPECT_EQ(go_positions("KM[" + komi + "]").back().komi_halves_for(go::kWhite), halves) << komi;
  }
}

TEST(Sgf, ASecondByteIsNoBackslashOrBracket) {
  for (const char* comment :
       {"CA[Shift_JIS]C[\x95\x5C]", "C[\x95\x5C\\]]CA[sjis]", "CA[gb2312]C[\x81\x5D;]",
        "CA[Big5]C[\xB3\x5C]", "CA[gb2312]C[围]", "CA[UTF-8]C[\xE9]", "C[\xE9]"}) {
    EXPECT_EQ(go_positions(std::string(comment) + ";B[cc];W[gg]").size(), 3U) << comment;
  }
  EXPECT_TRUE(testing::is_refused("CA[", [] { go_positions("C[\x95\x5C];B[cc];W[gg]"); }));
  EXPECT_TRUE(testing::is_refused("'Martian'", [] { go_positions("CA[Martian]C[\x95]"); }));
}

}  // namespace
}  // namespace foxhound
