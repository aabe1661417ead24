#include "protocol/service/review/game_review.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace foxhound {
namespace {

using enum ReviewSettings::Look;

// A look's nodes as a multiple of the first's, and the plies that it adds to a limit of depth.
struct Effort {
  double nodes;
  int more_plies;
};

constexpr Effort kEfforts[kLooks] = {{1, 0},     // kFirst
                                     {4, 2},     // kDeep
                                     {16, 4},    // kDeeper
                                     {24, 4},    // kBestMove, at most
                                     {0.25, 2},  // kQuickMate
                                     {4, 10},    // kMate
                                     {4, 10},    // kDefence
                                     {4, 2},     // kRivals
                                     {1, 0}};    // kPuzzle

// No deeper look starts once a game has had this many first looks' worth for each position.
constexpr double kBudgetPerPosition = 4;
constexpr size_t kFewestPositionsInBudget = 40;

constexpr double kLeastMarkedLoss = info_of(Mark::kInaccuracy).least_loss;
// Just slower than the longest plain mate, before its first move and after it.
constexpr Score kNoPlainMate = win_in(2 * kLongestPlainMate);
constexpr Score kNoPlainlyMated = loss_in(2 * kLongestPlainMate - 1);

uint64_t times(uint64_t nodes, double factor) {
  const double product = static_cast<double>(nodes) * factor;
  const bool has_limit = nodes != kNoNodeLimit && product < static_cast<double>(kNoNodeLimit);
  return has_limit ? static_cast<uint64_t>(std::ceil(product)) : kNoNodeLimit;
}

}  // namespace

ReviewSettings::ReviewSettings(const GameModule& reviewed, const AnalysisSettings& search,
                               bool wants_puzzles)
    : game(reviewed), finds_puzzles(wants_puzzles) {
  looks.fill(search);
  if (!gives_marks()) return;
  for (int look = kDeep; look < kLooks; ++look) {
    Job& job = looks[look].pattern;
    job.node_limit = times(job.node_limit, kEfforts[look].nodes);
    job.depth = lesser(job.depth + kEfforts[look].more_plies, Depth{kJobMaxDepth});
    looks[look].lines = look == kRivals || look == kPuzzle ? 2 : 0;
  }
  // In these windows every line ends where a plain mate would, so the search widens with depth.
  looks[kQuickMate].pattern.window.alpha = looks[kMate].pattern.window.alpha = kNoPlainMate;
  looks[kDefence].pattern.window.beta = kNoPlainlyMated;
  for (const Look look : {kQuickMate, kMate, kDefence}) looks[look].tablebase = nullptr;
}

Job ReviewSettings::largest_job() const {
  Job job = looks[kBestMove].pattern;
  job.depth = looks[kMate].pattern.depth;
  return job;
}

GameReview::GameReview(std::span<const AnalysisItem> positions, const PgnScript& script,
                       const ReviewSettings& settings)
    : settings_(settings),
      findings_(settings.game, positions, script),
      looks_taken_(positions.size()),
      budget_(kBudgetPerPosition *
              static_cast<double>(greater(positions.size(), kFewestPositionsInBudget))) {
  for (size_t ply = 0; ply < positions.size(); ++ply) order(ply, kFirst);
}

GameRecord GameReview::after_best_move(size_t ply) const {
  GameRecord game = findings_.position(ply);
  game.play(moves()[ply].best.moves.front());
  return game;
}

void GameReview::order(size_t ply, Look look) {
  if (looks_taken_[ply][look]) return;
  looks_taken_[ply].set(look);
  budget_ -= kEfforts[look].nodes;
  ready_.push_back(searches_.size());
  auto aside = look == kBestMove ? std::make_unique<GameRecord>(after_best_move(ply)) : nullptr;
  const GameRecord& position = aside ? *aside : findings_.position(ply);
  searches_.push_back({ply, look, std::move(aside), {position, settings_.looks[look]}});
  ++unfinished_;
}

void GameReview::next_job(Job& job) {
  Search& search = searches_[ready_.front()];
  search.jobs.next_job(job);
  if (search.look == kBestMove) {
    job.depth = clamped(moves()[search.ply].played.depth - 1, Depth(1), job.depth);
    if (!looks_taken_[search.ply + 1][kDeeper])
      job.node_limit = times(job.node_limit, kEfforts[kDeep].nodes / kEfforts[kDeeper].nodes);
  }
  job.id = ready_.front();
  ready_.pop_front();
}

void GameReview::take(size_t job_id, const JobResult& result) {
  PositionSearch& search = searches_.at(job_id).jobs;
  search.take(result);
  nodes_ += result.nodes;
  if (search.has_job()) ready_.push_back(job_id);
  if (search.is_done() && --unfinished_ == 0) end_round();
}

void GameReview::end_round() {
  for (const Search& search : std::exchange(searches_, {})) take_search(search);
  findings_.judge(settings_.gives_marks());
  if (!settings_.gives_marks()) return;
  seek_mates();
  look_at_suspects();
  if (searches_.empty()) look_at_doubts();
  if (searches_.empty()) confirm_marks();
  if (searches_.empty() && settings_.finds_puzzles) seek_puzzles();
}

void GameReview::take_search(const Search& search) {
  const auto& [ply, look, aside, jobs] = search;
  const std::vector<SearchLine>& lines = jobs.analysis().lines;
  const SearchLine& line = lines.front();
  switch (look) {
    case kRivals: return findings_.take_rivals(ply, lines);
    case kBestMove: return findings_.take_reply_to_best(ply, line);
    case kPuzzle: return take_puzzle(ply, lines);
    case kQuickMate:
    case kMate:
      if (line.score <= kNoPlainMate) return;
      break;
    case kDefence:
      if (line.score >= kNoPlainlyMated) return;
      break;
    case kFirst:
      if (settings_.looks[kFirst].lines > 0 && ply < moves().size())
        findings_.moves()[ply].lines = lines;
      break;
    default: break;
  }
  findings_.take_line(ply, line);
}

// A side far ahead has many ways to win, so the usual search may settle for a slow one.
void GameReview::seek_mates() {
  constexpr double kFarAhead = 0.85;
  for (size_t ply = 0; ply < moves().size(); ++ply) {
    const ReviewedMove& move = moves()[ply];
    if (!findings_.is_judged(ply) || move.played.score > kNoPlainMate) continue;
    if (move.best.score <= kNoPlainMate) {
      order(ply, findings_.scale_at(ply)(move.best.score) >= kFarAhead ? kMate : kQuickMate);
    } else if (move.best.score != win_in(1)) {
      order(ply + 1, kDefence);
    }
  }
}

// A sharp rise is suspect too, as it shows that one of the two searches is wrong.
void GameReview::look_at_suspects() {
  for (size_t ply = 0; ply < moves().size(); ++ply) {
    const double drop = findings_.drop_at(ply);
    const bool is_suspect = drop >= kLeastMarkedLoss / 2 || drop <= -kLeastMarkedLoss;
    if (!findings_.is_judged(ply) || !is_suspect) continue;
    for (const size_t each : {ply, ply + 1}) {
      if (!looks_taken_[each][kDeeper]) order(each, kDeep);
    }
  }
}

// The nearer a loss is to the least that is marked, the likelier a deeper look changes the verdict.
void GameReview::look_at_doubts() {
  std::vector<std::pair<double, size_t>> doubts;
  for (size_t ply = 0; ply < moves().size(); ++ply) {
    const double drop = findings_.drop_at(ply);
    if (findings_.is_judged(ply) && drop >= kLeastMarkedLoss / 2)
      doubts.emplace_back(std::abs(std::log(drop / kLeastMarkedLoss)), ply);
  }
  std::ranges::sort(doubts);
  for (const auto& [distance, ply] : doubts) {
    const int looks =
        (looks_taken_[ply][kDeeper] ? 0 : 1) + (looks_taken_[ply + 1][kDeeper] ? 0 : 1);
    if (looks * kEfforts[kDeeper].nodes > budget_) continue;
    order(ply, kDeeper);
    order(ply + 1, kDeeper);
  }
}

// A search flatters the side to move, and the move that it picks. So the best move's first score
// is no fair match for the played one's.
void GameReview::confirm_marks() {
  for (size_t ply = 0; ply < moves().size(); ++ply) {
    const ReviewedMove& move = moves()[ply];
    if (findings_.is_refuted(ply)) order(ply, kRivals);
    if (move.mark == Mark::kNone || is_proven(move.best.score) || is_proven(move.played.score))
      continue;
    if (!findings_.position(ply + 1).outcome() && !after_best_move(ply).outcome())
      order(ply, kBestMove);
  }
}

// Where the mover went wrong, and where there was a mistake to punish.
void GameReview::seek_puzzles() {
  for (size_t ply = 0; ply < moves().size(); ++ply) {
    const ReviewedMove& move = moves()[ply];
    const bool is_wrong =
        move.mark >= Mark::kMistake || (move.mark != Mark::kNone && is_win(move.best.score));
    if (findings_.is_judged(ply) &&
        (is_wrong || (ply > 0 && moves()[ply - 1].mark >= Mark::kMistake)))
      order(ply, kPuzzle);
  }
}

void GameReview::take_puzzle(size_t ply, const std::vector<SearchLine>& lines) {
  constexpr double kWorthFinding = 0.35;
  ReviewedMove& move = findings_.moves()[ply];
  if (lines.size() < 2 || lines[0].moves[0] != move.best.moves[0]) return;
  const ExpectedPoints& expected = findings_.scale_at(ply);
  const bool is_only_mate = !is_win(lines[1].score) && misses_mate(lines[0].score, lines[1].score);
  move.is_puzzle =
      expected(lines[0].score) >= kWorthFinding &&
      (is_only_mate || mark_for(expected, lines[0].score, lines[1].score) >= Mark::kMistake);
}

}  // namespace foxhound
