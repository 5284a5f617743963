#include "reports/files.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstring>
#include <fstream>
#include <random>

#include "framework/core/errors.hpp"

namespace opconform::reports {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void fail(std::string_view action, const fs::path& path, int error) {
  throw InputError(fmt::format("cannot {} {}: {}", action, path.string(), std::strerror(error)));
}

/// Shards on several machines may share a folder and a process id.
fs::path draft_name(const fs::path& path) {
  static thread_local std::mt19937_64 numbers(std::random_device{}());
  return path.parent_path() / fmt::format(".opconform-{:016x}.part", numbers());
}

}  // namespace

std::string read_file(const fs::path& path) {
  const auto check_size = [&](uintmax_t size) {
    if (size > uintmax_t{256} << 20)
      throw InputError(path.string() + " is larger than the limit of 256 MiB");
  };
  std::string text;
  std::error_code has_no_size;
  if (const uintmax_t size = fs::file_size(path, has_no_size); !has_no_size) {
    check_size(size);
    text.reserve(size);
  }
  std::ifstream file(path, std::ios::binary);
  std::string chunk(size_t{1} << 16, '\0');
  while (file.read(chunk.data(), std::ssize(chunk)) || file.gcount() > 0) {
    check_size(text.size() + static_cast<size_t>(file.gcount()));
    text.append(chunk, 0, static_cast<size_t>(file.gcount()));
  }
  if (!file.eof()) fail("read", path, errno);
  return text;
}

void prepare_folder(const fs::path& folder) {
  std::error_code error;
  fs::create_directories(folder, error);
  if (error) fail("make the folder", folder, error.value());
  // Only a real attempt meets a full disk, a quota, or a server that distrusts root.
  const Draft attempt(folder / "", "\n");
}

Draft::Draft(fs::path path, std::string_view text)
    : path_(std::move(path)), draft_(draft_name(path_)) {
  struct stat present{};
  const bool exists = path_.has_filename() && stat(path_.c_str(), &present) == 0;
  if (exists && S_ISDIR(present.st_mode)) fail("write", path_, EISDIR);
  // A rename would pass over a file's own protection.
  if (exists && access(path_.c_str(), W_OK) != 0) fail("write", path_, errno);
  std::FILE* file = std::fopen(draft_.c_str(), "wbxe");
  if (file == nullptr) fail(path_.has_filename() ? "write" : "write in", path_, errno);
  if (exists) fchmod(fileno(file), present.st_mode & ACCESSPERMS);
  int error = 0;
  if (!text.empty() && std::fwrite(text.data(), 1, text.size(), file) != text.size()) error = errno;
  if (std::fclose(file) != 0) error = errno;
  if (error == 0) return;
  unlink(draft_.c_str());
  fail(path_.has_filename() ? "write" : "write in", path_, error);
}

Draft::~Draft() {
  if (!draft_.empty()) unlink(draft_.c_str());
}

void Draft::sync() const {
  const int file = open(draft_.c_str(), O_WRONLY | O_CLOEXEC);
  if (file < 0) fail("write", path_, errno);
  const int error = fsync(file) == 0 ? 0 : errno;
  close(file);
  if (error != 0) fail("write", path_, error);
}

void Draft::commit() {
  if (std::rename(draft_.c_str(), path_.c_str()) != 0) fail("write", path_, errno);
  draft_.clear();
}

void write_file(const fs::path& path, std::string_view text) { Draft(path, text).commit(); }

}  // namespace opconform::reports
