// Finds the real libraries that scripts/libraries sets up.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

namespace opconform::testing {

/// `name` is one of the names that scripts/libraries takes.
std::filesystem::path library_folder(const std::string& name);

/// The interpreter of a library that has one.
std::string library_python(const std::string& name);

/// The first file within the library's folder whose name starts with `prefix`. Throws if none does.
std::string library_file(const std::string& name, const std::string& prefix);

/// Nothing if the library is ready.
std::optional<std::string> why_library_is_missing(const std::string& name);

/// Whether OPCONFORM_REQUIRE_LIBRARIES is 1, as it is in CI.
bool libraries_are_required();

}  // namespace opconform::testing

/// Leaves a test or its SetUp() for want of a library: a skip, or a failure where they are
/// required.
#define OPCONFORM_SKIP_OR_FAIL(reason)                                      \
  do {                                                                      \
    if (::opconform::testing::libraries_are_required()) FAIL() << (reason); \
    GTEST_SKIP() << (reason);                                               \
  } while (false)

#define OPCONFORM_NEED_LIBRARY(name)                                               \
  do {                                                                             \
    if (const auto missing = ::opconform::testing::why_library_is_missing(name)) { \
      OPCONFORM_SKIP_OR_FAIL(*missing);                                            \
    }                                                                              \
  } while (false)
