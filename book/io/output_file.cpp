#include "book/io/output_file.hpp"

#include <cerrno>
#include <filesystem>

#include "engine/core/input_error.hpp"
#include "engine/core/platform.hpp"

namespace foxhound {
namespace {

InputError write_fault(const std::string& path, std::error_code error) {
  return InputError("cannot write to " + in_quotes(path) + ": " + error.message());
}

}  // namespace

OutputFile::OutputFile(const std::string& path, Mode mode) : path_(path) {
  if (path == "-") throw InputError("this output must be a file, not standard output");
  file_.reset(std::fopen(path.c_str(), mode == Mode::kAppend ? "ab" : "wb"));
  if (!file_ || std::setvbuf(file_.get(), nullptr, _IONBF, 0) != 0) fail();
}

void OutputFile::write(std::string_view bytes) {
  if (bytes.empty()) return;
  if (std::fwrite(bytes.data(), 1, bytes.size(), file_.get()) != bytes.size()) fail();
}

void OutputFile::rewind() {
  if (std::fseek(file_.get(), 0, SEEK_SET) != 0) fail();
}

void OutputFile::claim() {
  if (std::filesystem::is_regular_file(path_) && !try_lock_file(file_.get())) {
    throw InputError(in_quotes(path_) + " is in use by another run");
  }
}

void OutputFile::fail() const { throw write_fault(path_, {errno, std::generic_category()}); }

uint64_t stored_bytes(const std::string& path) {
  std::error_code error;
  const uint64_t size = std::filesystem::file_size(path, error);
  return error ? 0 : size;
}

void cut_file(const std::string& path, uint64_t size) {
  std::error_code error;
  std::filesystem::resize_file(path, size, error);
  if (error) throw write_fault(path, error);
}

bool is_same_file(const std::string& a, const std::string& b) {
  std::error_code missing;
  return a == b || std::filesystem::equivalent(a, b, missing);
}

}  // namespace foxhound
