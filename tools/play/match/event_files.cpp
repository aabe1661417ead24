#include "tools/play/match/event_files.hpp"

#include <algorithm>
#include <fstream>

#include "book/pgn/pgn_lexer.hpp"
#include "engine/core/text.hpp"

namespace foxhound {
namespace {

bool has_pgn_tag(std::string_view text) {
  if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
  if (trim(text).empty()) return true;
  for (; !text.empty(); text.remove_prefix(std::min(text.find('\n'), text.size() - 1) + 1)) {
    if (starts_with_pgn_tag(trim(text))) return true;
  }
  return false;
}

// What a file lacks to end in a blank line.
std::string missing_line_ends(const std::string& path) {
  if (stored_bytes(path) < 2) return "";
  char last[2] = {};
  std::ifstream(path, std::ios::binary).seekg(-2, std::ios::end).read(last, 2);
  return last[1] != '\n' ? "\n\n" : last[0] != '\n' ? "\n" : "";
}

template <class... Numbers>
std::string listed(Numbers... numbers) {
  return ((std::to_string(numbers) + " ") + ...);
}

RunIdentity identity_of(const EventSettings& settings, const Openings& openings) {
  const Adjudication& rule = settings.play.adjudication;
  const std::optional<Sprt>& sprt = settings.sprt;
  RunIdentity identity = {
      {"game", std::string(openings.rules().name())},
      {"gauntlet", listed(static_cast<int>(settings.is_gauntlet))},
      {"openings", listed(openings.fingerprint())},
      {"adjudication", listed(rule.win_plies, rule.win_score, rule.draw_plies, rule.draw_score,
                              rule.draw_after, rule.max_plies)},
      {"syzygy", rule.tablebase != nullptr ? listed(rule.tablebase->most_men()) : ""},
      {"time-margin", listed(settings.play.patience.time_margin.count())},
      {"sprt",
       sprt ? listed(sprt->elo0, sprt->elo1, sprt->alpha, sprt->beta, static_cast<int>(sprt->model))
            : ""}};
  for (size_t player = 0; player < settings.play.players.size(); ++player) {
    std::ranges::copy(settings.play.players[player].identity(player_label(player)),
                      std::back_inserter(identity));
  }
  return identity;
}

uint64_t all_pairs(const std::vector<MatchScore>& scores) {
  uint64_t pairs = 0;
  for (const MatchScore& score : scores) pairs += count_pairs(score.pairs);
  return pairs;
}

}  // namespace

EventFiles::EventFiles(const EventSettings& settings, const Openings& openings,
                       std::vector<MatchScore>& scores)
    : pgn_path_(settings.pgn_path.value_or("")),
      players_(settings.play.players.size()),
      scores_(scores) {
  if (settings.state_path) {
    state_.emplace(*settings.state_path, StateFile::Kind{"foxhound-match", 2, "a match"},
                   identity_of(settings, openings));
    load(settings);
    scores = scores_;
  }
  if (settings.pgn_path) pgn_.emplace(pgn_path_, FileKind{"a PGN", has_pgn_tag});
}

void EventFiles::load(const EventSettings& settings) {
  auto [version, changed] = state_->read(rows());
  const std::vector<PlayerSpec>& players = settings.play.players;
  // A run that stopped before its first result, as for a mistyped option, binds no later one.
  if (size_[1] + all_pairs(scores_) == 0) return;
  const std::string whose = in_quotes(*settings.state_path) + " belongs to an event with ";
  if (size_[0] > players.size())
    throw InputError(whose + "other players: it has " + std::to_string(size_[0]));
  for (size_t player = 0; player < players.size(); ++player) {
    const std::string label = player_label(player);
    if (player >= size_[0]) {
      for (const char* part : {"", "-files", "-release"}) std::erase(changed, label + part);
    } else if (!players[player].is_outside()) {
      // Version 1 has one checksum for a player's settings and its release.
      is_of_other_release_ |= std::erase(changed, version == 1 ? label : label + "-release") > 0;
    }
  }
  if (changed.empty()) return;
  const bool is_file = changed.front().ends_with("-files");
  throw InputError(
      whose + "other settings: " + changed.front() +
      (is_file ? " (that player's program, or a file that it is given, has changed)" : ""));
}

void EventFiles::repair(const Warn& warn) {
  if (!pgn_) return;
  const AppendFile::Mark mark{mark_[0], mark_[1], mark_[2]};
  if (mark.pending > 0 && pgn_->size() > 0) {
    if (!pgn_->matches(mark)) {
      throw InputError(in_quotes(pgn_path_) +
                       " has changed since a run stopped while writing to it; give another name");
    }
    pgn_->cut(mark.bytes);
  } else if (!pgn_->matches({mark.bytes, mark.checksum, UINT64_MAX})) {
    warn(in_quotes(pgn_path_) + " is not as the last run left it; the new games go at its end");
  }
  separator_ = missing_line_ends(pgn_path_);
}

void EventFiles::save(const std::vector<MatchScore>& scores, std::string games) {
  if (pgn_ && !games.empty()) {
    games.insert(0, std::exchange(separator_, {}));
    if (state_) save_state(pgn_->mark(games));
    pgn_->write(games);
  }
  scores_ = scores;
  if (state_) save_state(pgn_ ? pgn_->mark() : AppendFile::Mark{mark_[0], mark_[1], mark_[2]});
}

void EventFiles::save_state(AppendFile::Mark mark) {
  mark_ = {mark.bytes, mark.checksum, mark.pending};
  size_ = {players_, all_pairs(scores_)};
  state_->save(rows());
}

std::vector<StateFile::Row> EventFiles::rows() {
  std::vector<StateFile::Row> all = {{"size", size_}, {"pgn", mark_}};
  for (size_t pairing = 0; pairing < scores_.size(); ++pairing) {
    const std::string suffix = pairing == 0 ? "" : "-" + std::to_string(pairing + 1);
    MatchScore& score = scores_[pairing];
    all.insert(all.end(), {{"pairs" + suffix, score.pairs},
                           {"games" + suffix, score.games},
                           {"forfeits" + suffix, score.forfeits}});
  }
  return all;
}

}  // namespace foxhound
