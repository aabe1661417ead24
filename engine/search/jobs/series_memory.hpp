#pragma once

#include <vector>

#include "engine/search/table/table_entry.hpp"

namespace foxhound {

// A series' table and history between two of its jobs, on their way to another device. Each may
// be longer than the series needs.
struct SeriesMemory {
  std::vector<TableBucket> buckets;
  std::vector<int16_t> counters;
};

}  // namespace foxhound
