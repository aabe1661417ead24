// The condition variables of MinGW's thread library lose a wake-up now and then, and a thread then
// sleeps for ever. The linker puts these in their place: each is a count of its signals.
#include <pthread.h>
#include <windows.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <chrono>

namespace {

auto signals_of(pthread_cond_t* condition) {
  static_assert(sizeof(pthread_cond_t) == sizeof(uint64_t));
  return std::atomic_ref(*reinterpret_cast<uint64_t*>(condition));
}

int wait_for_signal(pthread_cond_t* condition, pthread_mutex_t* mutex, DWORD milliseconds) {
  uint64_t seen = signals_of(condition);
  pthread_mutex_unlock(mutex);
  const bool was_woken = WaitOnAddress(condition, &seen, sizeof seen, milliseconds) != 0;
  pthread_mutex_lock(mutex);
  return was_woken ? 0 : ETIMEDOUT;
}

}  // namespace

extern "C" {

int __wrap_pthread_cond_init(pthread_cond_t* condition, const pthread_condattr_t* /*attributes*/) {
  signals_of(condition) = 0;
  return 0;
}

int __wrap_pthread_cond_destroy(pthread_cond_t* /*condition*/) { return 0; }

int __wrap_pthread_cond_signal(pthread_cond_t* condition) {
  ++signals_of(condition);
  WakeByAddressSingle(condition);
  return 0;
}

int __wrap_pthread_cond_broadcast(pthread_cond_t* condition) {
  ++signals_of(condition);
  WakeByAddressAll(condition);
  return 0;
}

int __wrap_pthread_cond_wait(pthread_cond_t* condition, pthread_mutex_t* mutex) {
  return wait_for_signal(condition, mutex, INFINITE);
}

int __wrap_pthread_cond_timedwait(pthread_cond_t* condition, pthread_mutex_t* mutex,
                                  const timespec* end) {
  using namespace std::chrono;
  const auto left = ceil<milliseconds>(seconds(end->tv_sec) + nanoseconds(end->tv_nsec) -
                                       system_clock::now().time_since_epoch());
  return wait_for_signal(condition, mutex, std::clamp<int64_t>(left.count(), 0, INFINITE - 1));
}
}
