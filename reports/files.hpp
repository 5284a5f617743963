#pragma once

#include <filesystem>
#include <string>

namespace opconform::reports {

/// Throws InputError, also for a file over 256 MiB.
std::string read_file(const std::filesystem::path& path);

/// Makes the folder if need be. Throws InputError unless files can be made in it.
void prepare_folder(const std::filesystem::path& folder);

/// The next content of a file, written beside it. The file does not change until `commit`, which
/// needs no room, so several can be replaced all together or not at all. Throws InputError.
class Draft {
 public:
  Draft(std::filesystem::path path, std::string_view text);
  Draft(const Draft&) = delete;
  Draft& operator=(const Draft&) = delete;
  ~Draft();

  /// Waits until the content is on the disk: for a file that cannot be made again.
  void sync() const;
  /// The file keeps its permissions.
  void commit();

 private:
  std::filesystem::path path_;
  std::filesystem::path draft_;
};

/// Replaces the file whole or not at all. Throws InputError.
void write_file(const std::filesystem::path& path, std::string_view text);

}  // namespace opconform::reports
