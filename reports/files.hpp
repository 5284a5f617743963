#pragma once

#include <filesystem>
#include <string>

namespace opconform::reports {

/// Throws InputError, also for a file over 256 MiB.
std::string read_file(const std::filesystem::path& path);

/// Makes the folder if need be. Throws InputError unless files can be made in it.
void prepare_folder(const std::filesystem::path& folder);

/// Replaces the file whole or not at all. Throws InputError.
void write_file(const std::filesystem::path& path, const std::string& text);

}  // namespace opconform::reports
