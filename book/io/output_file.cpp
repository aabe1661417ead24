#include "book/io/output_file.hpp"

#include <chrono>
#include <filesystem>
#include <thread>

#include "book/io/byte_stream.hpp"
#include "book/io/bytes.hpp"
#include "engine/core/input_error.hpp"
#include "engine/core/text.hpp"

namespace foxhound {
namespace {

template <class Action>
auto writing_to(const std::string& path, Action action) {
  try {
    return action();
  } catch (const std::system_error& error) {
    throw InputError("cannot write to " + in_quotes(path) + ": " + error.code().message());
  }
}

bool is_pipe_or_device(const std::string& path) {
  std::error_code missing;
  return std::filesystem::is_other(path, missing);
}

bool is_present(const std::string& path) {
  std::error_code missing;
  return std::filesystem::exists(path, missing);
}

// Follows links, also to a file that is not there yet.
std::string real_path(const std::string& path) {
  constexpr int kMostLinks = 40;
  std::error_code error;
  std::filesystem::path real = std::filesystem::absolute(path, error);
  for (int link = 0; link < kMostLinks && std::filesystem::is_symlink(real, error); ++link) {
    real = real.parent_path() / std::filesystem::read_symlink(real, error);
  }
  // The system refuses `absent/../name`, which weakly_canonical would shorten.
  if (!is_present(real.parent_path().string())) return real.string();
  real = std::filesystem::weakly_canonical(real, error);
  return error ? path : real.string();
}

bool is_same_file(const std::string& a, const std::string& b) {
  std::error_code missing;
  return real_path(a) == real_path(b) || std::filesystem::equivalent(a, b, missing);
}

const std::string& checked_name(const std::string& path) {
  if (path.empty()) throw InputError("an output's name is empty");
  if (path == "-") throw InputError("this output must be a file, not standard output");
  if (path.ends_with(".gz") || path.ends_with(".bz2") || path.ends_with(".zst")) {
    throw InputError(in_quotes(path) + " is named as an archive, but is written uncompressed");
  }
  return path;
}

// A killed run's lock can outlive it for a moment, in a child that it was just starting.
bool gets_lock(const WritableFile& file) {
  constexpr int kTries = 25;
  constexpr std::chrono::milliseconds kBetweenTries{20};
  for (int tries = 1; !file.try_lock(); ++tries) {
    if (tries == kTries) return false;
    std::this_thread::sleep_for(kBetweenTries);
  }
  return true;
}

// `name` is the path as the user gave it.
std::unique_ptr<WritableFile> open_locked(const std::string& path, const std::string& name) {
  auto file = std::make_unique<WritableFile>(path);
  // The run that held the lock may have renamed the file just before it let go.
  if (!gets_lock(*file) || !file->is_at(path)) {
    throw InputError(in_quotes(name) + " is in use by another run");
  }
  return file;
}

uint32_t checksum_of_file(const std::string& path, uint64_t bytes) {
  uint32_t sum = 0;
  if (bytes == 0) return sum;
  const std::unique_ptr<ByteStream> stream = open_file(path);
  for (auto chunk = stream->read(); bytes > 0 && !chunk.empty(); chunk = stream->read()) {
    chunk = chunk.substr(0, bytes);
    sum = checksum(chunk, sum);
    bytes -= chunk.size();
  }
  return sum;
}

}  // namespace

void check_outputs(const std::vector<std::string>& inputs,
                   const std::vector<std::string>& outputs) {
  std::vector<std::string> earlier;
  for (const std::string& output : outputs) {
    if (output.empty() || output == "-" || is_pipe_or_device(output)) continue;
    for (const std::string& input : inputs) {
      if (input == "-" ? is_standard_input(output)
                       : !input.empty() && is_same_file(input, output)) {
        throw InputError("the output " + in_quotes(output) + " is the same file as the input " +
                         in_quotes(input));
      }
    }
    for (const std::string& other : earlier) {
      if (is_same_file(other, output)) {
        throw InputError("the outputs " + in_quotes(other) + " and " + in_quotes(output) +
                         " are the same file");
      }
    }
    earlier.push_back(output);
  }
}

void check_kind(const std::string& path, const FileKind& kind) {
  if (stored_bytes(path) == 0) return;
  const std::unique_ptr<ByteStream> stream = open_file(path);
  const std::string_view start = stream->read();
  bool matches = false;
  try {
    matches = kind.matches(start);
  } catch (const InputError&) {
    matches = false;
  }
  if (matches) return;
  throw InputError(in_quotes(path) + " is not " + std::string(kind.name) +
                   ", so it is left as it is; remove it, or give another name");
}

bool text_starts_with(std::string_view start, std::string_view prefix) {
  if (start.starts_with("\xEF\xBB\xBF")) start.remove_prefix(3);
  return trim(start).starts_with(prefix);
}

WholeFile::WholeFile(std::string path, FileKind kind)
    : path_(std::move(path)),
      kind_(kind),
      is_stream_(is_pipe_or_device(checked_name(path_))),
      target_(real_path(path_)),
      draft_path_(target_ + ".foxhound-part") {
  try {
    writing_to(path_, [&] {
      // Another run locks the draft until its first commit, and the target from then on.
      claim_target();
      draft();
      claim_target();
    });
  } catch (...) {
    discard();
    throw;
  }
}

void WholeFile::write(std::string_view bytes) {
  writing_to(path_, [&] { draft().write(bytes); });
}

void WholeFile::rewind() {
  writing_to(path_, [&] { draft().seek(0); });
}

void WholeFile::commit(bool waits_for_disk) {
  if (is_stream_) return;
  writing_to(path_, [&] {
    const WritableFile& finished = draft();
    if (waits_for_disk) finished.sync();
    claim_target();  // A file may have come since the work began.
    replace_file(draft_path_, target_, target_lock_);
    target_lock_ = std::move(draft_);
  });
}

WritableFile& WholeFile::draft() {
  if (draft_) return *draft_;
  if (is_stream_) return *(draft_ = std::make_unique<WritableFile>(path_));
  draft_ = open_locked(draft_path_, path_);
  draft_->resize(0);  // A killed run may have left it.
  std::error_code unsupported;
  if (const auto old = std::filesystem::status(target_, unsupported); exists(old)) {
    std::filesystem::permissions(draft_path_, old.permissions(), unsupported);
  }
  return *draft_;
}

void WholeFile::claim_target() {
  if (is_stream_ || !is_present(target_) || (target_lock_ && target_lock_->is_at(target_))) return;
  target_lock_ = open_locked(target_, path_);
  check_kind(path_, kind_);
}

void WholeFile::discard() noexcept {
  if (draft_ && !is_stream_) static_cast<void>(std::remove(draft_path_.c_str()));
}

AppendFile::AppendFile(std::string path, FileKind kind)
    : path_(std::move(path)),
      is_stream_(is_pipe_or_device(checked_name(path_))),
      is_new_(!is_present(path_)) {
  writing_to(path_, [&] {
    file_ = is_stream_ ? std::make_unique<WritableFile>(path_) : open_locked(path_, path_);
    check_kind(path_, kind);
    size_ = stored_bytes(path_);
    if (!is_stream_) file_->seek(size_);
  });
}

AppendFile::~AppendFile() {
  if (is_new_ && size_ == 0 && std::uncaught_exceptions() > exceptions_at_start_) {
    static_cast<void>(std::remove(path_.c_str()));
  }
}

void AppendFile::write(std::string_view bytes) {
  writing_to(path_, [&] {
    // What another program has added meanwhile stays.
    if (const uint64_t stored = stored_bytes(path_); stored > size_) {
      file_->seek(size_ = stored);
      checksum_.reset();
    }
    try {
      file_->write(bytes);
    } catch (const std::system_error&) {
      if (!is_stream_) cut(size_);
      throw;
    }
  });
  size_ += bytes.size();
  if (checksum_ && !bytes.empty()) checksum_ = checksum(bytes, *checksum_);
}

void AppendFile::cut(uint64_t size) {
  if (is_stream_) return;
  writing_to(path_, [&] {
    if (size != stored_bytes(path_)) file_->resize(size);
    file_->seek(size);
  });
  if (std::exchange(size_, size) != size) checksum_.reset();
}

AppendFile::Mark AppendFile::mark(std::string_view pending) {
  if (is_stream_) return {};
  if (!checksum_) checksum_ = checksum_of_file(path_, size_);
  return {size_, *checksum_, pending.size()};
}

bool AppendFile::matches(const Mark& mark) const {
  return is_stream_ || (size_ >= mark.bytes && size_ - mark.bytes <= mark.pending &&
                        checksum_of_file(path_, mark.bytes) == mark.checksum);
}

std::string fingerprint_of_file(const std::string& path) {
  if (path == "-" || is_pipe_or_device(path)) return "";
  const uint32_t sum = checksum_of_file(path, UINT64_MAX);
  return std::to_string(stored_bytes(path)) + "-" + std::to_string(sum);
}

}  // namespace foxhound
