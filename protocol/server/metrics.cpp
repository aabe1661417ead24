#include "protocol/server/metrics.hpp"

#include <algorithm>
#include <sstream>

#include "engine/core/platform.hpp"

namespace foxhound::server {

void Metrics::count_answer(std::chrono::duration<double> wait) {
  ++answers_[std::ranges::lower_bound(kBucketSeconds, wait.count()) - kBucketSeconds];
  answer_microseconds_ += std::chrono::duration_cast<std::chrono::microseconds>(wait).count();
}

std::string Metrics::prometheus_text() const {
  std::ostringstream text;
  const auto family = [&](const char* name, const char* type, const char* help) -> std::ostream& {
    return text << "# HELP " << name << ' ' << help << "\n# TYPE " << name << ' ' << type << '\n';
  };
  const auto single = [&](const char* name, const char* type, const char* help, int64_t value) {
    family(name, type, help) << name << ' ' << value << '\n';
  };
  single("foxhound_connections", "gauge", "Open connections.", connections);
  single("foxhound_waiting_jobs", "gauge", "Batched jobs that are not done.", waiting_jobs);
  single("foxhound_busy_seats", "gauge", "Long searches under way.", busy_engines);
  single("foxhound_refusals_total", "counter", "Connections and requests refused.", refusals);
  single("foxhound_cancelled_searches_total", "counter", "Searches whose client left.",
         cancelled_searches);
  single("process_resident_memory_bytes", "gauge", "Resident memory.",
         static_cast<int64_t>(resident_memory_bytes()));
  family("foxhound_nodes_total", "counter", "Nodes searched.")
      << "foxhound_nodes_total{device=\"cpu\"} " << cpu_nodes << '\n'
      << "foxhound_nodes_total{device=\"gpu\"} " << gpu_nodes << '\n';

  family("foxhound_search_seconds", "histogram", "The time from a go to its answer.");
  int64_t count = 0;
  for (size_t bucket = 0; bucket < std::size(kBucketSeconds); ++bucket) {
    count += answers_[bucket];
    text << "foxhound_search_seconds_bucket{le=\"" << kBucketSeconds[bucket] << "\"} " << count
         << '\n';
  }
  count += answers_[std::size(kBucketSeconds)];
  text << "foxhound_search_seconds_bucket{le=\"+Inf\"} " << count
       << "\nfoxhound_search_seconds_sum " << std::fixed
       << static_cast<double>(answer_microseconds_) / 1e6 << "\nfoxhound_search_seconds_count "
       << count << '\n';
  return text.str();
}

}  // namespace foxhound::server
