// Messages between the ranks of a cluster, which all run the same binary.
#pragma once

#include <cstring>
#include <deque>
#include <mutex>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

#include "engine/search/node/profile.hpp"
#include "tools/play/games/played_game.hpp"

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

// How values that own memory travel in a letter.
void put_profile(Letter& letter, const Profile& profile);
Profile take_profile(Letter& letter);

void put_opening(Letter& letter, const Opening& opening);
Opening take_opening(Letter& letter);

void put_game(Letter& letter, const PlayedGame& game);
PlayedGame take_game(Letter& letter);

// The post between the leader and the worker that shares its process, as rank 0.
class LocalPost {
 public:
  // The leader's letters to other ranks go through `remote`.
  explicit LocalPost(Post& remote) : leader_(&remote), worker_(nullptr) {
    leader_.other = &worker_;
    worker_.other = &leader_;
  }

  Post& leader_end() { return leader_; }
  Post& worker_end() { return worker_; }

 private:
  class End final : public Post {
   public:
    explicit End(Post* remote) : remote_(remote) {}

    void send(Letter letter) override {
      if (letter.rank != 0) return remote_->send(std::move(letter));
      const std::lock_guard lock(other->mutex_);
      other->letters_.push_back(std::move(letter));
    }

    std::optional<Letter> try_receive() override {
      if (const std::lock_guard lock(mutex_); !letters_.empty()) {
        Letter letter = std::move(letters_.front());
        letters_.pop_front();
        return letter;
      }
      return remote_ != nullptr ? remote_->try_receive() : std::nullopt;
    }

    End* other = nullptr;

   private:
    Post* remote_;
    std::mutex mutex_;
    std::deque<Letter> letters_;
  };

  End leader_;
  End worker_;
};

}  // namespace foxhound::cluster
