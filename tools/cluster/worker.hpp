#pragma once

#include <functional>
#include <memory>

#include "engine/perft/perft.hpp"
#include "engine/search/jobs/job.hpp"
#include "engine/search/node/profile.hpp"
#include "tools/cluster/post.hpp"

namespace foxhound::cluster {

template <class Device>
struct Opened {
  std::unique_ptr<Device> device;
  bool is_gpu;
};

// How a rank opens its own device. The leader is told what these throw.
struct Devices {
  const Rules& rules;
  std::function<Opened<JobRunner>(const Profile& profile, const Job& largest_job)> open_runner;
  std::function<Opened<PerftCounter>()> open_counter;
};

// Does what the leader asks, until it is dismissed.
void work_for_leader(Post& post, const Devices& devices);

}  // namespace foxhound::cluster
