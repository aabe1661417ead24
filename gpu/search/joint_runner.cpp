#include "gpu/search/joint_runner.hpp"

#include <utility>

namespace foxhound::gpu {
namespace {

// A thread searches about this many nodes while a warp of a full card searches one.
constexpr double kThreadOverWarp = 30;
// While a GPU may yet come, a caller is asked for this many jobs a thread, to see how much it has.
constexpr size_t kJobsShownPerThread = 64;

double in_seconds(Clock::duration time) { return std::chrono::duration<double>(time).count(); }

size_t times(size_t count, double factor, size_t most) {
  return static_cast<size_t>(
      clamped(static_cast<double>(count) * factor, 0.0, static_cast<double>(most)));
}

}  // namespace

uint32_t JointRunner::Share::take_place() {
  if (free_places.empty()) return places++;
  const uint32_t place = free_places.back();
  free_places.pop_back();
  return place;
}

JointRunner::JointRunner(std::unique_ptr<ThreadRunner> cpu, OpenGpu open_gpu)
    : cpu_(std::move(cpu)),
      open_gpu_(std::move(open_gpu)),
      on_cpu_{cpu_.get(), Pace(cpu_->threads())} {}

JointRunner::JointRunner(std::unique_ptr<ThreadRunner> cpu, std::unique_ptr<BatchRunner> gpu,
                         Clock::duration head_start)
    : JointRunner(std::move(cpu), OpenGpu()) {
  prefers_gpu_ = true;
  head_start_ = head_start;
  use_gpu(std::move(gpu));
}

void JointRunner::use_gpu(std::unique_ptr<BatchRunner> gpu) {
  gpu_ = std::move(gpu);
  if (gpu_) on_gpu_ = {gpu_.get(), Pace(gpu_->width())};
}

// A job that waits on the GPU is lost to the CPU, so no more wait there than keep it fed.
size_t JointRunner::gpu_room() const {
  constexpr double kSecondsInHand = 0.02;
  constexpr double kLeastSpare = 0.125;
  if (!gpu_) return 0;
  const std::optional<double> job = on_gpu_.pace.seconds_per_job();
  return times(gpu_->width(), 1 + kLeastSpare + (job ? kSecondsInHand / *job : 0),
               gpu_->appetite());
}

size_t JointRunner::appetite() const {
  if (open_gpu_ || opening_.valid()) return kJobsShownPerThread * cpu_->threads();
  return cpu_->appetite() + gpu_room();
}

size_t JointRunner::appetite_within(double seconds) const {
  const std::optional<double> on_thread = on_cpu_.pace.seconds_per_job();
  std::optional<double> on_warp = on_gpu_.pace.seconds_per_job();
  if (!on_warp && on_thread) on_warp = *on_thread * kThreadOverWarp;
  const size_t threads = cpu_->threads();
  if (!on_warp) return threads;
  const size_t for_cpu = times(threads, seconds / on_thread.value_or(*on_warp / kThreadOverWarp),
                               appetite() - gpu_room());
  const size_t for_gpu =
      gpu_ && seconds >= *on_warp ? times(gpu_->width(), seconds / *on_warp, gpu_room()) : 0;
  return greater(for_cpu + for_gpu, threads);
}

bool JointRunner::try_submit(const Job& job) {
  constexpr size_t kMostWaiting = 1 << 15;
  if (job.series.exists()) {
    has_series_ = true;
    if (job.series.place >= homes_.size()) homes_.resize(job.series.place + 1);
    if (homes_[job.series.place].share != nullptr) return continue_series(job);
  }
  if (waiting_.size() >= kMostWaiting) return false;
  waiting_.push_back(job);
  share_out();
  return true;
}

bool JointRunner::continue_series(const Job& job) {
  const Home& home = homes_[job.series.place];
  const bool cpu_is_short_of_work =
      waiting_.empty() && on_cpu_.series() + leaving_.size() < cpu_->appetite() / 2;
  if (home.share == &on_gpu_ && cpu_is_short_of_work && now_ - home.since >= head_start_) {
    leaving_.push_back(job);
    return true;
  }
  return send(job, *home.share);
}

void JointRunner::end_series(uint32_t place) {
  const Home home = std::exchange(homes_.at(place), {});
  if (home.share != nullptr) home.share->free_places.push_back(home.place);
}

bool JointRunner::start(const Job& job, Share& share) {
  const bool has_room = &share == &on_cpu_ ? share.load() < cpu_->appetite()
                                           : share.load() < gpu_room() && gpu_->accepts(job);
  if (!has_room) return false;
  if (job.series.exists()) homes_[job.series.place] = {&share, share.take_place(), now_};
  if (send(job, share)) return true;
  if (job.series.exists()) end_series(job.series.place);
  return false;
}

bool JointRunner::send(Job job, Share& share) {
  const uint64_t id = std::exchange(job.id, next_number_);
  if (job.series.exists()) job.series.place = homes_[job.series.place].place;
  if (!share.runner->try_submit(job)) return false;
  share.pace.start();
  ids_.emplace(next_number_++, id);
  if (&share == &on_gpu_ && !job.series.exists())
    unraced_.emplace_hint(unraced_.end(), job.id, GpuJob{job, now_});
  return true;
}

bool JointRunner::try_collect(JobResult& result) {
  share_out();
  return collect_from(on_cpu_, result) || collect_from(on_gpu_, result);
}

bool JointRunner::collect_from(Share& share, JobResult& result) {
  while (share.pace.unfinished() > 0 && share.runner->try_collect(result)) {
    share.pace.finish();
    const auto answered = ids_.extract(result.id);
    if (answered.empty()) continue;  // It lost its race.
    unraced_.erase(result.id);
    result.id = answered.mapped();
    cpu_jobs_ += &share == &on_cpu_ ? 1 : 0;
    return true;
  }
  return false;
}

void JointRunner::wait() { (on_gpu_.pace.unfinished() > 0 ? on_gpu_ : on_cpu_).runner->wait(); }

void JointRunner::share_out() {
  const Clock::time_point before = std::exchange(now_, Clock::now());
  for (Share* share : {&on_cpu_, &on_gpu_}) share->pace.pass(in_seconds(now_ - before));
  if (waiting_.size() >= kJobsShownPerThread / 2 * cpu_->threads()) time_piled_up_ += now_ - before;
  seek_gpu();
  start_waiting();
  race_oldest();
  take_over_series();
}

void JointRunner::start_waiting() {
  Share& first = prefers_gpu_ ? on_gpu_ : on_cpu_;
  Share& second = prefers_gpu_ ? on_cpu_ : on_gpu_;
  while (!waiting_.empty() && (start(waiting_.front(), first) || start(waiting_.front(), second)))
    waiting_.pop_front();
}

// The oldest is likely to be a long one, and it holds up the output.
void JointRunner::race_oldest() {
  while (!unraced_.empty() && on_cpu_.pace.unfinished() <= cpu_->threads()) {
    const GpuJob& oldest = unraced_.begin()->second;
    if (now_ - oldest.since < head_start_ || !cpu_->try_submit(oldest.job)) return;
    on_cpu_.pace.start();
    unraced_.erase(unraced_.begin());
  }
}

// Copying stops the GPU for some milliseconds, so series leave it in groups.
void JointRunner::take_over_series() {
  constexpr Milliseconds kBetweenTakeovers{100};
  if (leaving_.empty() || now_ - last_takeover_ < kBetweenTakeovers) return;
  last_takeover_ = now_;
  for (; !leaving_.empty(); leaving_.pop_front()) {
    const Job& job = leaving_.front();
    Home& home = homes_[job.series.place];
    if (home.share == &on_gpu_) {
      std::vector<SeriesMemory> memories = gpu_->copy_series(home.place);
      end_series(job.series.place);
      home = {&on_cpu_, on_cpu_.take_place(), now_};
      cpu_->adopt_series(home.place, std::move(memories));
    }
    if (!send(job, on_cpu_)) return;
  }
}

// The CPU must have work for longer than it takes to open a GPU, end the shorter jobs there, and
// close it. Where jobs are tiny, a caller shows too few for that, and then a lasting pile will do.
bool JointRunner::is_worth_a_gpu() const {
  constexpr double kSecondsToOpenAndClose = 1;
  constexpr double kShorterJob = 2.0 / 3;
  constexpr double kJobsInASeries = 100;
  constexpr Milliseconds kLastingPile{3000};
  const std::optional<double> job = on_cpu_.pace.seconds_per_job();
  if (!job) return false;
  const double rounds =
      static_cast<double>(waiting_.size() + on_cpu_.load()) / static_cast<double>(cpu_->threads());
  const double round_seconds = *job * (has_series_ ? kJobsInASeries : 1);
  return (rounds - kShorterJob * kThreadOverWarp) * round_seconds >= kSecondsToOpenAndClose ||
         (time_piled_up_ >= kLastingPile && rounds >= kThreadOverWarp);
}

void JointRunner::seek_gpu() {
  if (open_gpu_ && is_worth_a_gpu())
    opening_ = std::async(std::launch::async, std::exchange(open_gpu_, {}));
  if (opening_.valid() && opening_.wait_for(Milliseconds(0)) == std::future_status::ready)
    use_gpu(opening_.get());
}

}  // namespace foxhound::gpu
