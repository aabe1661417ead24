// For the *_windows.cpp files alone, as <windows.h> defines many common words as macros.
#pragma once

#ifdef _WIN32

#include <windows.h>

#include <memory>
#include <system_error>

namespace foxhound {

struct HandleCloser {
  void operator()(HANDLE handle) const { CloseHandle(handle); }
};
using OwnedHandle = std::unique_ptr<void, HandleCloser>;

// Throws std::system_error with the cause of the call's failure.
inline void check_windows(bool succeeded) {
  if (!succeeded) throw std::system_error(static_cast<int>(GetLastError()), std::system_category());
}

inline HANDLE checked_handle(HANDLE handle) {
  check_windows(handle != nullptr && handle != INVALID_HANDLE_VALUE);
  return handle;
}

// Others may read, write, rename and remove the file meanwhile, as on POSIX.
inline HANDLE open_shared(const wchar_t* path, DWORD access, DWORD disposition) {
  return CreateFileW(path, access, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, nullptr,
                     disposition, FILE_ATTRIBUTE_NORMAL, nullptr);
}

}  // namespace foxhound

#endif
