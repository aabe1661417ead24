// Messages between the ranks of a cluster, which all run the same binary.
#pragma once

#include <cstring>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

namespace foxhound::cluster {

enum class Subject : int {
  // From the leader.
  kOpenRunner,
  kJobs,
  kOpenCounter,
  kCount,
  kPlay,
  kOrders,
  kDismiss,
  // From a worker.
  kReady,
  kResults,
  kCounted,
  kGames,
  kPlayed,
  kFailed,
  kGone,
};

struct Letter {
  int rank = 0;  // Of the other end.
  Subject subject = Subject::kDismiss;
  std::string bytes{};
  size_t bytes_taken = 0;

  template <class T>
  Letter& put(const T& value) {
    static_assert(std::is_trivially_copyable_v<T>);
    bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
    return *this;
  }

  template <class Range>
  Letter& put_all(const Range& values) {
    put<uint64_t>(std::size(values));
    for (const auto& value : values) put(value);
    return *this;
  }

  bool has_more() const { return bytes_taken < bytes.size(); }

  template <class T>
  T take() {
    if (bytes.size() - bytes_taken < sizeof(T))
      throw std::logic_error("a rank's message is cut short");
    T value;
    std::memcpy(static_cast<void*>(&value), bytes.data() + bytes_taken, sizeof value);
    bytes_taken += sizeof value;
    return value;
  }

  template <class Range>
  Range take_all() {
    Range values;
    for (auto count = take<uint64_t>(); count > 0; --count)
      values.push_back(take<typename Range::value_type>());
    return values;
  }
};

// One thread's end. Letters between two ends keep their order, and neither call waits.
class Post {
 public:
  virtual ~Post() = default;

  virtual void send(Letter letter) = 0;
  virtual std::optional<Letter> try_receive() = 0;
};

// For a loop that has found nothing to do.
void doze();

}  // namespace foxhound::cluster
