#include <dlfcn.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <fstream>
#include <new>
#include <system_error>

#include "engine/core/huge_pages.hpp"
#include "engine/core/platform.hpp"

namespace foxhound {

void prepare_process() {
  // A write to a closed pipe, or past the limit on a file's size, then fails like any other.
  static_cast<void>(std::signal(SIGPIPE, SIG_IGN));
  static_cast<void>(std::signal(SIGXFSZ, SIG_IGN));
}

void* allocate_on_huge_pages(size_t bytes) {
  constexpr size_t kHugePage = 2 << 20;
  constexpr size_t kCacheLine = 64;
  static const auto installed =
      static_cast<size_t>(sysconf(_SC_PHYS_PAGES)) * sysconf(_SC_PAGESIZE);
  if (bytes > installed / 8 * 7) throw std::bad_alloc();
  const size_t alignment = bytes >= kHugePage / 2 ? kHugePage : kCacheLine;
  const size_t rounded = (bytes + alignment - 1) / alignment * alignment;
  void* start = std::aligned_alloc(alignment, rounded);
  if (start == nullptr) throw std::bad_alloc();
#ifdef MADV_HUGEPAGE
  if (alignment == kHugePage) madvise(start, rounded, MADV_HUGEPAGE);
#endif
  return start;
}

void free_huge_pages(void* start) { std::free(start); }

ReadableFile::ReadableFile(const std::string& path)
    : descriptor_(path == "-" ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                              : open(path.c_str(), O_RDONLY | O_CLOEXEC)) {
  if (descriptor_ < 0) throw std::system_error(errno, std::generic_category());
  struct stat status = {};
  if (fstat(descriptor_, &status) == 0 && S_ISDIR(status.st_mode)) {
    close(descriptor_);
    throw std::system_error(EISDIR, std::generic_category());
  }
}

ReadableFile::~ReadableFile() { close(descriptor_); }

bool ReadableFile::wait_for_input(int milliseconds) const {
  pollfd request{descriptor_, POLLIN, 0};
  const int ready = poll(&request, 1, milliseconds);
  if (ready < 0 && errno != EINTR) throw std::system_error(errno, std::generic_category());
  return ready > 0;
}

size_t ReadableFile::read_some(char* buffer, size_t capacity) const {
  for (;;) {
    const ssize_t count = read(descriptor_, buffer, capacity);
    if (count >= 0) return static_cast<size_t>(count);
    if (errno != EINTR) throw std::system_error(errno, std::generic_category());
  }
}

SharedLibrary::SharedLibrary(const char* name) : handle_(dlopen(name, RTLD_NOW | RTLD_LOCAL)) {}

SharedLibrary::Function* SharedLibrary::function(const char* name) const {
  return reinterpret_cast<Function*>(dlsym(handle_, name));
}

void set_environment_default(const char* name, const char* value) { setenv(name, value, 0); }

bool standard_error_is_terminal() { return isatty(STDERR_FILENO) == 1; }

size_t allow_most_open_files() {
  rlimit limit{};
  getrlimit(RLIMIT_NOFILE, &limit);
  const rlimit raised{limit.rlim_max, limit.rlim_max};
  return setrlimit(RLIMIT_NOFILE, &raised) == 0 ? raised.rlim_cur : limit.rlim_cur;
}

void lower_thread_priority() {
#ifdef __linux__
  constexpr int kNiceness = 15;
  setpriority(PRIO_PROCESS, gettid(), getpriority(PRIO_PROCESS, getpid()) + kNiceness);
#endif
}

size_t resident_memory_bytes() {
  size_t all_pages = 0;
  size_t resident_pages = 0;
  std::ifstream("/proc/self/statm") >> all_pages >> resident_pages;
  return resident_pages * sysconf(_SC_PAGESIZE);
}

}  // namespace foxhound
