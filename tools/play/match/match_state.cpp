#include "tools/play/match/match_state.hpp"

namespace foxhound {
namespace {

std::vector<StateFile::Row> score_rows(MatchScore& score) {
  return {{"pairs", score.pairs}, {"games", score.games}, {"forfeits", score.forfeits}};
}

}  // namespace

MatchStateFile::MatchStateFile(std::string path, const MatchIdentity& identity)
    : file_(std::move(path), {"foxhound-match", 1, "a match"}, identity) {}

MatchScore MatchStateFile::load() const {
  MatchScore score;
  file_.load(score_rows(score));
  return score;
}

void MatchStateFile::save(MatchScore score) const { file_.save(score_rows(score)); }

}  // namespace foxhound
