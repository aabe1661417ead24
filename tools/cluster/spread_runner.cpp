// Jobs, spread over the ranks.
#include <algorithm>
#include <utility>

#include "tools/cluster/leader.hpp"

namespace foxhound::cluster {
namespace {

class SpreadRunner final : public JobRunner {
 public:
  explicit SpreadRunner(Leader& leader) : leader_(leader) {
    for (int rank = 0; rank < leader.ranks(); ++rank) {
      // As many again are on their way there and back.
      const size_t capacity = 2 * leader.appetite_of(rank);
      shares_.push_back({{rank, Subject::kJobs}, capacity});
      appetite_ += capacity;
    }
  }

  size_t appetite() const override { return appetite_; }

  bool try_submit(const Job& job) override {
    constexpr size_t kBytesALetter = size_t{128} << 10;
    Share& emptiest = *std::ranges::min_element(shares_, {}, &Share::fullness);
    if (emptiest.jobs == emptiest.capacity) return false;
    ++emptiest.jobs;
    if (emptiest.unsent.put(job).bytes.size() >= kBytesALetter) send(emptiest);
    return true;
  }

  bool try_collect(JobResult& result) override {
    if (!results_ || !results_->has_more()) {
      for (Share& share : shares_) send(share);
      results_ = leader_.try_receive();
      if (!results_) return false;
    }
    --shares_[results_->rank].jobs;
    result = results_->take<JobResult>();
    return true;
  }

  void wait() override { doze(); }

 private:
  struct Share {
    Letter unsent;
    size_t capacity;
    size_t jobs = 0;

    double fullness() const { return static_cast<double>(jobs) / static_cast<double>(capacity); }
  };

  void send(Share& share) {
    if (!share.unsent.bytes.empty())
      leader_.send(std::exchange(share.unsent, {share.unsent.rank, Subject::kJobs}));
  }

  Leader& leader_;
  std::vector<Share> shares_;
  size_t appetite_ = 0;
  std::optional<Letter> results_;
};

}  // namespace

std::unique_ptr<JobRunner> spread_runner(Leader& leader) {
  return std::make_unique<SpreadRunner>(leader);
}

}  // namespace foxhound::cluster
