#include <fcntl.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <filesystem>
#include <fstream>
#include <system_error>

#include "engine/core/platform_file.hpp"

namespace foxhound {
namespace {

void check_file_call(int64_t result) {
  if (result < 0) throw std::system_error(errno, std::generic_category());
}

bool is_file_at(int descriptor, const std::string& path) {
  struct stat own = {};
  struct stat named = {};
  return fstat(descriptor, &own) == 0 && stat(path.c_str(), &named) == 0 &&
         own.st_dev == named.st_dev && own.st_ino == named.st_ino;
}

}  // namespace

WritableFile::WritableFile(const std::string& path)
    : descriptor_(open(path.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0666)) {
  check_file_call(descriptor_);
}

WritableFile::~WritableFile() { close(descriptor_); }

void WritableFile::write(std::string_view bytes) const {
  while (!bytes.empty()) {
    const ssize_t count = ::write(descriptor_, bytes.data(), bytes.size());
    if (count < 0 && errno == EINTR) continue;
    check_file_call(count);
    bytes.remove_prefix(count);
  }
}

void WritableFile::seek(uint64_t offset) const {
  check_file_call(lseek(descriptor_, static_cast<off_t>(offset), SEEK_SET));
}

void WritableFile::resize(uint64_t bytes) const {
  check_file_call(ftruncate(descriptor_, static_cast<off_t>(bytes)));
}

void WritableFile::sync() const {
  // EINVAL: this file system has nothing to flush.
  if (fsync(descriptor_) != 0 && errno != EINVAL) check_file_call(-1);
}

bool WritableFile::try_lock() const {
  // A file system without locks is no reason to refuse the file.
  return flock(descriptor_, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK;
}

bool WritableFile::is_at(const std::string& path) const { return is_file_at(descriptor_, path); }

void replace_file(const std::string& draft, const std::string& target,
                  std::unique_ptr<WritableFile>& /*open_target*/) {
  std::filesystem::rename(draft, target);
}

uint64_t stored_bytes(const std::string& path) {
  std::error_code error;
  const uint64_t size = std::filesystem::file_size(path, error);
  return error ? 0 : size;
}

bool is_standard_input(const std::string& path) { return is_file_at(STDIN_FILENO, path); }

void stop_reading_ahead(std::string_view name_ending) {
  std::ifstream mappings("/proc/self/maps");
  void* start = nullptr;
  void* end = nullptr;
  for (std::string rest; std::getline((mappings >> start).ignore() >> end, rest);) {
    if (rest.ends_with(name_ending))
      madvise(start, static_cast<char*>(end) - static_cast<char*>(start), MADV_RANDOM);
  }
}

}  // namespace foxhound
