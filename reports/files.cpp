#include "reports/files.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <cstring>
#include <fstream>

#include "framework/core/errors.hpp"

namespace opconform::reports {
namespace {

[[noreturn]] void fail(std::string_view action, const std::filesystem::path& path, int error) {
  throw InputError(fmt::format("cannot {} {}: {}", action, path.string(), std::strerror(error)));
}

}  // namespace

std::string read_file(const std::filesystem::path& path) {
  constexpr size_t limit = size_t{256} << 20;
  std::ifstream file(path, std::ios::binary);
  std::string text;
  std::string chunk(size_t{1} << 16, '\0');
  while (file.read(chunk.data(), std::ssize(chunk)) || file.gcount() > 0) {
    text.append(chunk, 0, static_cast<size_t>(file.gcount()));
    if (text.size() > limit)
      throw InputError(path.string() + " is larger than the limit of 256 MiB");
  }
  if (!file.eof()) fail("read", path, errno);
  return text;
}

void prepare_folder(const std::filesystem::path& folder) {
  std::error_code error;
  std::filesystem::create_directories(folder, error);
  if (error) fail("make the folder", folder, error.value());
  if (access(folder.c_str(), W_OK) != 0) fail("write in", folder, errno);
}

void write_file(const std::filesystem::path& path, const std::string& text) {
  const std::string draft = fmt::format("{}.{}.part", path.string(), getpid());
  std::ofstream file(draft, std::ios::binary);
  file << text;
  file.close();
  if (!file || std::rename(draft.c_str(), path.c_str()) != 0) {
    const int error = errno;
    std::remove(draft.c_str());
    fail("write", path, error);
  }
}

}  // namespace opconform::reports
