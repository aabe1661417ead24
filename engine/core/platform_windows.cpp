#include <fcntl.h>
#include <io.h>
#include <malloc.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <new>

#include "engine/core/huge_pages.hpp"
#include "engine/core/platform.hpp"
#include "engine/core/windows_handle.hpp"

// These need <windows.h> first.
#include <psapi.h>
#include <timeapi.h>

namespace foxhound {

void prepare_process() {
  for (FILE* stream : {stdin, stdout}) _setmode(_fileno(stream), _O_BINARY);
  SetConsoleOutputCP(CP_UTF8);
  // Otherwise every sleep and timed wait lasts a multiple of 16 ms.
  timeBeginPeriod(1);
  // A library that loads later, as the GPU's driver does, would wait for a pending read of it.
  SetStdHandle(STD_INPUT_HANDLE, nullptr);
}

// Windows gives large pages only to accounts with a special right.
void* allocate_on_huge_pages(size_t bytes) {
  constexpr size_t kCacheLine = 64;
  MEMORYSTATUSEX memory{};
  memory.dwLength = sizeof memory;
  if (GlobalMemoryStatusEx(&memory) != 0 && bytes > memory.ullTotalPhys / 8 * 7)
    throw std::bad_alloc();
  void* start = _aligned_malloc(std::max<size_t>(bytes, 1), kCacheLine);
  if (start == nullptr) throw std::bad_alloc();
  return start;
}

void free_huge_pages(void* start) { _aligned_free(start); }

ReadableFile::ReadableFile(const std::string& path) {
  if (path == "-") {
    check_windows(DuplicateHandle(
                      GetCurrentProcess(), reinterpret_cast<HANDLE>(_get_osfhandle(_fileno(stdin))),
                      GetCurrentProcess(), &descriptor_, 0, FALSE, DUPLICATE_SAME_ACCESS) != 0);
    return;
  }
  if (std::error_code absent; std::filesystem::is_directory(path, absent))
    throw std::system_error(EISDIR, std::generic_category());
  descriptor_ =
      checked_handle(open_shared(std::filesystem::path(path).c_str(), GENERIC_READ, OPEN_EXISTING));
}

ReadableFile::~ReadableFile() { CloseHandle(descriptor_); }

// Only a pipe can be asked. A console's reader waits in read_some instead.
bool ReadableFile::wait_for_input(int milliseconds) const {
  for (DWORD waiting = 0;
       PeekNamedPipe(descriptor_, nullptr, 0, nullptr, &waiting, nullptr) != 0 && waiting == 0;) {
    if (milliseconds-- <= 0) return false;
    Sleep(1);
  }
  return true;
}

size_t ReadableFile::read_some(char* buffer, size_t capacity) const {
  DWORD count = 0;
  check_windows(
      ReadFile(descriptor_, buffer, std::min<size_t>(capacity, 1 << 30), &count, nullptr) != 0 ||
      GetLastError() == ERROR_BROKEN_PIPE);
  return count;
}

SharedLibrary::SharedLibrary(const char* name)
    : handle_(LoadLibraryExA(name, nullptr, LOAD_LIBRARY_SEARCH_SYSTEM32)) {}

SharedLibrary::Function* SharedLibrary::function(const char* name) const {
  return reinterpret_cast<Function*>(GetProcAddress(static_cast<HMODULE>(handle_), name));
}

void set_environment_default(const char* name, const char* value) {
  if (std::getenv(name) == nullptr) _putenv_s(name, value);
}

bool standard_error_is_terminal() {
  DWORD mode = 0;
  return GetConsoleMode(GetStdHandle(STD_ERROR_HANDLE), &mode) != 0;
}

size_t allow_most_open_files() { return size_t{1} << 24; }

void lower_thread_priority() { SetThreadPriority(GetCurrentThread(), THREAD_PRIORITY_LOWEST); }

size_t resident_memory_bytes() {
  PROCESS_MEMORY_COUNTERS counters{};
  GetProcessMemoryInfo(GetCurrentProcess(), &counters, sizeof counters);
  return counters.WorkingSetSize;
}

}  // namespace foxhound
