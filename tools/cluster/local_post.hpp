#pragma once

#include <deque>
#include <mutex>

#include "tools/cluster/post.hpp"

namespace foxhound::cluster {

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
