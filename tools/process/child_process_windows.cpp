#include <algorithm>
#include <atomic>
#include <filesystem>

#include "engine/core/windows_handle.hpp"
#include "tools/process/child_process.hpp"

namespace foxhound {
namespace {

using Status = ChildProcess::Status;

// A named pipe, as an anonymous one cannot be read or written with a deadline.
class Pipe {
 public:
  explicit Pipe(bool leads_to_child) {
    static std::atomic<int> count;
    constexpr DWORD kBufferBytes = 1 << 16;
    const std::wstring name = LR"(\\.\pipe\foxhound-)" + std::to_wstring(GetCurrentProcessId()) +
                              L"-" + std::to_wstring(++count);
    const DWORD direction = leads_to_child ? PIPE_ACCESS_OUTBOUND : PIPE_ACCESS_INBOUND;
    ours_.reset(checked_handle(CreateNamedPipeW(
        name.c_str(), direction | FILE_FLAG_OVERLAPPED | FILE_FLAG_FIRST_PIPE_INSTANCE,
        PIPE_REJECT_REMOTE_CLIENTS, 1, kBufferBytes, kBufferBytes, 0, nullptr)));
    SECURITY_ATTRIBUTES inherited{sizeof inherited, nullptr, TRUE};
    const DWORD access = leads_to_child ? GENERIC_READ | FILE_WRITE_ATTRIBUTES
                                        : GENERIC_WRITE | FILE_READ_ATTRIBUTES;
    childs_end.reset(checked_handle(
        CreateFileW(name.c_str(), access, 0, &inherited, OPEN_EXISTING, 0, nullptr)));
  }

  // `call` is ReadFile or WriteFile.
  template <class Call, class Byte>
  Status transfer(Call call, Byte* bytes, size_t size, DWORD& count,
                  ChildProcess::Deadline deadline) {
    OVERLAPPED pending{};
    pending.hEvent = done_.get();
    if (call(ours_.get(), bytes, std::min<size_t>(size, 1 << 30), nullptr, &pending) == 0) {
      if (GetLastError() != ERROR_IO_PENDING) return Status::kClosed;
      if (!is_done_by(deadline)) CancelIoEx(ours_.get(), &pending);
    }
    if (GetOverlappedResult(ours_.get(), &pending, &count, TRUE) != 0) return Status::kDone;
    return GetLastError() == ERROR_OPERATION_ABORTED ? Status::kTimedOut : Status::kClosed;
  }

  OwnedHandle childs_end;

 private:
  bool is_done_by(ChildProcess::Deadline deadline) const {
    for (int patience; (patience = milliseconds_to_wait(deadline)) > 0;) {
      if (WaitForSingleObject(done_.get(), patience) == WAIT_OBJECT_0) return true;
    }
    return false;
  }

  OwnedHandle ours_;
  OwnedHandle done_{checked_handle(CreateEventW(nullptr, TRUE, FALSE, nullptr))};
};

// As the child's C library will split it again.
std::wstring quoted_word(const std::string& word) {
  std::string quoted = "\"";
  size_t backslashes = 0;
  for (const char letter : word) {
    if (letter == '"') quoted.append(backslashes + 1, '\\');
    backslashes = letter == '\\' ? backslashes + 1 : 0;
    quoted += letter;
  }
  if (!word.empty() && word.find_first_of(" \t\"&|<>^()") == std::string::npos) {
    quoted = word;
  } else {
    quoted.append(backslashes, '\\') += '"';
  }
  return std::filesystem::path(quoted).wstring();
}

// Null if this process has no standard error.
OwnedHandle inheritable_standard_error() {
  HANDLE copy = nullptr;
  DuplicateHandle(GetCurrentProcess(), GetStdHandle(STD_ERROR_HANDLE), GetCurrentProcess(), &copy,
                  0, TRUE, DUPLICATE_SAME_ACCESS);
  return OwnedHandle(copy);
}

// A child that inherited a sibling's pipe would hide that sibling's death, so it gets only these.
class StandardHandles {
 public:
  StandardHandles(HANDLE input, HANDLE output) : all_{input, output, error_.get()} {
    SIZE_T bytes = 0;
    InitializeProcThreadAttributeList(nullptr, 1, 0, &bytes);
    list_.resize(bytes);
    startup.lpAttributeList = reinterpret_cast<LPPROC_THREAD_ATTRIBUTE_LIST>(list_.data());
    check_windows(InitializeProcThreadAttributeList(startup.lpAttributeList, 1, 0, &bytes) != 0);
    check_windows(
        UpdateProcThreadAttribute(startup.lpAttributeList, 0, PROC_THREAD_ATTRIBUTE_HANDLE_LIST,
                                  all_, (error_ ? 3 : 2) * sizeof(HANDLE), nullptr, nullptr) != 0);
    startup.StartupInfo.cb = sizeof startup;
    startup.StartupInfo.dwFlags = STARTF_USESTDHANDLES;
    startup.StartupInfo.hStdInput = input;
    startup.StartupInfo.hStdOutput = output;
    startup.StartupInfo.hStdError = error_.get();
  }
  ~StandardHandles() { DeleteProcThreadAttributeList(startup.lpAttributeList); }

  STARTUPINFOEXW startup{};

 private:
  OwnedHandle error_ = inheritable_standard_error();
  HANDLE all_[3];
  std::vector<std::byte> list_;
};

}  // namespace

std::string find_program(const std::string& name, const std::string& folder) {
  const std::filesystem::path beside = std::filesystem::path(folder) / name;
  const bool has_folder = name.find_first_of("/\\") != std::string::npos;
  if (has_folder || !folder.empty()) {
    std::error_code missing;
    for (const char* ending : {"", ".exe"}) {
      const std::filesystem::path file = beside.string() + ending;
      if (is_regular_file(file, missing)) return absolute(file).make_preferred().string();
    }
    if (has_folder) return absolute(beside).string();
  }
  std::wstring found(1 << 15, L'\0');
  found.resize(SearchPathW(nullptr, std::filesystem::path(name).c_str(), L".exe", found.size(),
                           found.data(), nullptr));
  return std::filesystem::path(found).string();
}

struct ChildProcess::Parts {
  Pipe input{true};
  Pipe output{false};
  // Closing it, as the system also does when this process dies, kills all that is in it.
  OwnedHandle job{checked_handle(CreateJobObjectW(nullptr, nullptr))};
};

ChildProcess::ChildProcess(const std::vector<std::string>& command, const std::string& folder)
    : parts_(std::make_unique<Parts>()) {
  const std::string program = find_program(command.front(), folder);
  if (program.empty()) throw std::system_error(ENOENT, std::generic_category());
  JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits{};
  limits.BasicLimitInformation.LimitFlags =
      JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION;
  check_windows(SetInformationJobObject(parts_->job.get(), JobObjectExtendedLimitInformation,
                                        &limits, sizeof limits) != 0);

  std::wstring line = quoted_word(program);
  for (size_t i = 1; i < command.size(); ++i) line += L" " + quoted_word(command[i]);
  const OwnedHandle input = std::move(parts_->input.childs_end);
  const OwnedHandle output = std::move(parts_->output.childs_end);
  StandardHandles handles(input.get(), output.get());
  const std::filesystem::path start = folder.empty() ? "." : folder;
  PROCESS_INFORMATION started{};
  // Suspended until it is in the job, and in a group of its own, which Ctrl-C does not reach.
  check_windows(CreateProcessW(
                    nullptr, line.data(), nullptr, nullptr, TRUE,
                    CREATE_SUSPENDED | CREATE_NEW_PROCESS_GROUP | EXTENDED_STARTUPINFO_PRESENT,
                    nullptr, absolute(start).c_str(), &handles.startup.StartupInfo, &started) != 0);
  const OwnedHandle process(started.hProcess);
  const OwnedHandle thread(started.hThread);
  try {
    check_windows(AssignProcessToJobObject(parts_->job.get(), process.get()) != 0);
  } catch (const std::system_error&) {
    TerminateProcess(process.get(), 1);
    throw;
  }
  ResumeThread(thread.get());
}

ChildProcess::~ChildProcess() { TerminateJobObject(parts_->job.get(), 1); }

Status ChildProcess::write(std::string_view bytes, Deadline deadline) {
  for (DWORD count = 0; !bytes.empty(); bytes.remove_prefix(count)) {
    const Status status =
        parts_->input.transfer(WriteFile, bytes.data(), bytes.size(), count, deadline);
    if (status != Status::kDone) return status;
  }
  return Status::kDone;
}

Status ChildProcess::read_more(Deadline deadline) {
  if (milliseconds_to_wait(deadline) == 0) return Status::kTimedOut;
  char chunk[1 << 14];
  DWORD count = 0;
  const Status status = parts_->output.transfer(ReadFile, chunk, sizeof chunk, count, deadline);
  if (status == Status::kDone) output_.append(chunk, count);
  return status;
}

}  // namespace foxhound
