#include <io.h>

#include <algorithm>
#include <cstdio>
#include <filesystem>

#include "engine/core/platform_file.hpp"
#include "engine/core/windows_handle.hpp"

namespace foxhound {
namespace {

// Empty if there is no such file.
OwnedHandle open_to_inspect(const std::string& path) {
  HANDLE file = open_shared(std::filesystem::path(path).c_str(), 0, OPEN_EXISTING);
  return OwnedHandle(file == INVALID_HANDLE_VALUE ? nullptr : file);
}

bool is_file_at(HANDLE file, const std::string& path) {
  const OwnedHandle other = open_to_inspect(path);
  BY_HANDLE_FILE_INFORMATION own{};
  BY_HANDLE_FILE_INFORMATION named{};
  return other && GetFileType(file) == FILE_TYPE_DISK &&
         GetFileInformationByHandle(file, &own) != 0 &&
         GetFileInformationByHandle(other.get(), &named) != 0 &&
         own.dwVolumeSerialNumber == named.dwVolumeSerialNumber &&
         own.nFileIndexHigh == named.nFileIndexHigh && own.nFileIndexLow == named.nFileIndexLow;
}

}  // namespace

WritableFile::WritableFile(const std::string& path)
    : descriptor_(checked_handle(open_shared(std::filesystem::path(path).c_str(),
                                             GENERIC_WRITE | FILE_READ_ATTRIBUTES, OPEN_ALWAYS))) {}

WritableFile::~WritableFile() { CloseHandle(descriptor_); }

void WritableFile::write(std::string_view bytes) const {
  for (DWORD count = 0; !bytes.empty(); bytes.remove_prefix(count)) {
    check_windows(WriteFile(descriptor_, bytes.data(), std::min<size_t>(bytes.size(), 1 << 30),
                            &count, nullptr) != 0);
  }
}

void WritableFile::seek(uint64_t offset) const {
  const LARGE_INTEGER place{.QuadPart = static_cast<LONGLONG>(offset)};
  check_windows(SetFilePointerEx(descriptor_, place, nullptr, FILE_BEGIN) != 0);
}

void WritableFile::resize(uint64_t bytes) const {
  FILE_END_OF_FILE_INFO end{{.QuadPart = static_cast<LONGLONG>(bytes)}};
  check_windows(SetFileInformationByHandle(descriptor_, FileEndOfFileInfo, &end, sizeof end) != 0);
}

void WritableFile::sync() const {
  check_windows(FlushFileBuffers(descriptor_) != 0 || GetLastError() == ERROR_INVALID_FUNCTION);
}

bool WritableFile::try_lock() const {
  // A lock bars readers too, so it is on a byte that no file reaches.
  constexpr DWORD kFarOffsetHigh = 1 << 30;
  return LockFile(descriptor_, 0, kFarOffsetHigh, 1, 0) != 0 ||
         GetLastError() != ERROR_LOCK_VIOLATION;
}

bool WritableFile::is_at(const std::string& path) const { return is_file_at(descriptor_, path); }

void replace_file(const std::string& draft, const std::string& target,
                  std::unique_ptr<WritableFile>& open_target) {
  open_target.reset();
  // Virus scanners and indexers hold a new file open for a moment.
  constexpr int kAttempts = 100;
  for (int attempt = 1;
       MoveFileExW(std::filesystem::path(draft).c_str(), std::filesystem::path(target).c_str(),
                   MOVEFILE_REPLACE_EXISTING) == 0;
       ++attempt) {
    check_windows(attempt < kAttempts && (GetLastError() == ERROR_ACCESS_DENIED ||
                                          GetLastError() == ERROR_SHARING_VIOLATION));
    Sleep(20);
  }
}

// The size in the folder's listing lags behind while a file is open for writing.
uint64_t stored_bytes(const std::string& path) {
  const OwnedHandle file = open_to_inspect(path);
  LARGE_INTEGER size{};
  if (file && GetFileType(file.get()) == FILE_TYPE_DISK) GetFileSizeEx(file.get(), &size);
  return size.QuadPart;
}

bool is_standard_input(const std::string& path) {
  return is_file_at(reinterpret_cast<HANDLE>(_get_osfhandle(_fileno(stdin))), path);
}

void stop_reading_ahead(std::string_view /*name_ending*/) {}

}  // namespace foxhound
