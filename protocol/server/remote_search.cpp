#include "protocol/server/remote_search.hpp"

#include "eval/registry/solver_catalog.hpp"
#include "protocol/uci/report_lines.hpp"

namespace foxhound::server {
namespace {

// A look one ply ahead, for a `go` whose time is up before any device has got to it.
SearchReport glance_at(const GameSetup& setup, const Profile& profile, std::vector<Move> moves) {
  const PackedState& state = setup.position().state();
  const Rules& rules = setup.game().rules();
  if (moves.empty()) moves = rules.legal_moves(state);
  SearchReport report;
  report.nodes = moves.size() + 1;
  SearchLine& best = report.lines.emplace_back();
  if (moves.empty()) best.score = score_of(rules.outcome_without_moves(state), 0);
  const DrawingKeys repeats = setup.position().drawing_keys();
  for (const Move move : moves) {
    PackedState next = state;
    rules.play(next, move);
    if (const auto board = rules.board_key(next); board && board != rules.board_key(state) &&
                                                  repeats.contains(short_key(*board)) &&
                                                  moves.size() > 1)
      continue;
    const Score score = rules.has_moves(next) ? -setup.game().evaluate(next, profile)
                                              : -score_of(rules.outcome_without_moves(next), 1);
    if (best.moves.empty() || score > best.score) best = {score, Bound::kExact, Depth(1), {move}};
  }
  if (best.moves.empty() && !moves.empty()) best.moves = {moves.front()};
  return report;
}

}  // namespace

RemoteSearch::RemoteSearch(Services& services, Link& link, const GameSetup& setup,
                           std::shared_ptr<text::Task> task, uint64_t player)
    : services_(services),
      link_(link),
      setup_(setup),
      task_(std::move(task)),
      player_(player),
      mailbox_(std::make_shared<Mailbox>(link.waker())),
      is_pondering_(task_->signals.pondering) {
  for (const std::string& warning : task_->go.warnings) setup_.notify(warning);
  try {
    start();
  } catch (const InputError& error) {
    setup_.notify(error.what());
    is_over_ = true;
  }
}

RemoteSearch::~RemoteSearch() {
  if (!is_over_) ++services_.metrics().cancelled_searches;
  withdraw();
}

void RemoteSearch::start() {
  Warnings warnings;
  limits_ = limits_of(task_->go, setup_.position(), warnings);
  for (const std::string& warning : warnings) setup_.notify(warning);
  limits_.overhead = setup_.play_settings().move_overhead;
  // Tables would hide how far a mate is, and make a weakened engine perfect.
  if (!limits_.mate && !setup_.handicap().is_enabled())
    limits_.tablebase = services_.tablebase(setup_.game());
  has_started_ = true;
  set_deadline();
  if (task_->signals.stop) return;

  const BatchQueue& batches = services_.batches(setup_.game());
  const TimeManager time = time_manager();
  const bool is_plain = suits_a_job();
  if (is_plain && limits_.nodes && *limits_.nodes <= static_cast<int64_t>(batches.most_nodes()))
    return submit_job(greater<int64_t>(*limits_.nodes, 1));
  if (const auto hard_limit = time.hard_limit(); is_plain && hard_limit) {
    order_ = search_order();
    if (services_.engines().try_submit(order_)) return;
    order_.reset();
    return submit_job(
        batches.nodes_within(lesser(time.soft_limit({}).value_or(*hard_limit), *hard_limit)));
  }
  // A deeper search would only waste a job.
  const int deepest_job = setup_.game().search_style().is_monte_carlo ? 2 : 12;
  may_outgrow_job_ = is_plain && limits_.depth && *limits_.depth <= deepest_job;
  if (may_outgrow_job_) return submit_job(batches.most_nodes());
  services_.engines().submit(order_ = search_order());
}

bool RemoteSearch::suits_a_job() const {
  const PlaySettings& play = setup_.play_settings();
  const bool is_solved =
      (play.plays_perfectly && perfect_play_in(setup_.game().rules()) != nullptr) ||
      (limits_.tablebase != nullptr &&
       !limits_.tablebase->rank_moves(setup_.position(), {}).empty());
  return !task_->go.perft && !task_->is_unbounded() && !limits_.mate &&
         limits_.root_moves.empty() && play.lines == 1 && !setup_.handicap().is_enabled() &&
         !is_solved;
}

void RemoteSearch::submit_job(uint64_t nodes) {
  Job job;
  job.state = setup_.position().state();
  job.drawing_keys = setup_.position().drawing_keys();
  job.node_limit = nodes;
  if (limits_.depth) job.depth = Depth(clamped<int64_t>(*limits_.depth, 1, plies(kJobMaxDepth)));
  job_number_ =
      services_.batches(setup_.game()).submit(job, [mailbox = mailbox_](const JobResult& result) {
        mailbox->post([&](News& news) { news.job_result = result; });
      });
}

EnginePool::Order RemoteSearch::search_order() const {
  auto order = std::make_shared<SearchOrder>(setup_, mailbox_);
  order->player = player_;
  order->limits = limits_;
  order->perft_depth = task_->go.perft;
  order->signals.pondering = is_pondering_;
  // A team would take the card from the batches, and may need seconds to open.
  order->may_use_gpu = services_.metrics().waiting_jobs == 0 && !task_->go.is_hurried() &&
                       !task_->go.perft && !setup_.handicap().is_enabled();
  return order;
}

TimeManager RemoteSearch::time_manager() const {
  const GameRecord& game = setup_.position();
  return {limits_, Tuned(&services_.profile(setup_.game()).tunables),
          game.rules().move_number(game.state())};
}

void RemoteSearch::set_deadline() {
  deadline_ = limits_.start + services_.options().longest_search;
  const TimeManager time = time_manager();
  // An engine keeps to the clock itself, so this falls a little later.
  if (const auto hard_limit = time.hard_limit(); hard_limit && !is_pondering_ && !task_->go.perft)
    deadline_ =
        lesser<Clock::time_point>(deadline_, Clock::now() + *hard_limit + limits_.overhead / 4);
}

bool RemoteSearch::advance() {
  if (!is_over_) {
    read_news();
    if (!is_over_) steer();
    if (!is_over_) {
      link_.wake_at(deadline_);
      return false;
    }
    withdraw();
    services_.metrics().count_answer(Clock::now() - limits_.start);
    if (task_->is_held() && !task_->go.perft) link_.send(text::info_lines(best_known(), setup_));
  }
  if (task_->is_held() && !task_->go.perft) return false;
  link_.send(last_lines());
  return true;
}

void RemoteSearch::read_news() {
  News news = mailbox_->take();
  for (const std::string& note : news.notes) setup_.notify(note);
  if (news.job_result) take_job_result(*news.job_result);
  if (news.report) {
    report_ = std::move(news.report);
    if (!news.is_finished && !link_.is_backed_up()) link_.send(text::info_lines(*report_, setup_));
  }
  if (!news.is_finished) return;
  perft_lines_ = std::move(news.perft_lines);
  is_over_ = true;
}

void RemoteSearch::take_job_result(const JobResult& result) {
  job_number_.reset();
  SearchReport& report = report_.emplace();
  report.lines = {
      {result.score, result.bound, result.depth, setup_.position().playable_part(result.moves())}};
  report.selective_depth = static_cast<int>(report.lines.front().moves.size());
  report.nodes = result.nodes;
  report.elapsed = std::chrono::floor<Milliseconds>(Clock::now() - limits_.start);
  is_over_ = !may_outgrow_job_ || result.nodes < services_.batches(setup_.game()).most_nodes();
  if (!is_over_) services_.engines().submit(order_ = search_order());
}

void RemoteSearch::steer() {
  if (is_pondering_ && !task_->signals.pondering) {
    is_pondering_ = false;
    if (order_) order_->signals.pondering = false;
    set_deadline();
  }
  if (task_->signals.stop) {
    is_over_ = !order_ || !order_->has_engine;
    if (order_) order_->signals.stop = true;
  }
  const Clock::time_point now = Clock::now();
  if (now < deadline_) return;
  is_over_ = true;
  if (const Milliseconds longest = services_.options().longest_search;
      now >= limits_.start + longest)
    setup_.notify("this server ends a search after " + std::to_string(longest.count()) + " ms");
}

void RemoteSearch::withdraw() {
  if (job_number_) services_.batches(setup_.game()).withdraw(*job_number_);
  if (order_) services_.engines().withdraw(order_);
  job_number_.reset();
  order_.reset();
}

const SearchReport& RemoteSearch::best_known() {
  // A job for a position that is drawn by rule has no move, and a `go` is owed one.
  if (!report_ || report_->lines.front().moves.empty())
    report_ = glance_at(setup_, services_.profile(setup_.game()), limits_.root_moves);
  return *report_;
}

std::string RemoteSearch::last_lines() {
  if (!has_started_) return std::string(text::kNoBestMove);
  if (task_->go.perft)
    return perft_lines_.value_or("info string perft was stopped, so there is no count");
  return text::answer_lines(best_known(), setup_);
}

}  // namespace foxhound::server
