// Where the files that come with the program are, in a build folder or under any prefix.
#pragma once

#include <filesystem>
#include <string>

namespace opconform::cli {

/// For a program of the user's, which lies anywhere: unless it has been put in the bin of an
/// installation, the shipped files are those of this opconform.
void find_installation_of(const std::string& program);

/// bin/opconform.
std::filesystem::path program_file();

/// lib/opconform, which has the worker, the backends and their known findings. Throws InputError.
std::filesystem::path private_folder();

/// The file in this folder of `private_folder()` that has this name before its extension. Throws
/// InputError, in which `what` is the sort of thing that was asked for.
std::filesystem::path shipped_file(const char* folder, const std::string& name, const char* what);

/// Whether it is written as a path, rather than as the name of something that is shipped.
inline bool is_path(const std::filesystem::path& given) {
  return given.has_parent_path() || given.has_extension();
}

}  // namespace opconform::cli
