# A parent project may have brought its own.
if(NOT TARGET GTest::gtest)
  find_package(GTest QUIET GLOBAL)
endif()
if(NOT TARGET GTest::gtest)
  message(STATUS "Skipping the GoogleTest library: GoogleTest is not installed (libgtest-dev)")
  return()
endif()

opconform_add_library(gtest PUBLIC opconform_cli GTest::gtest rapidcheck)
# A user's test program lies anywhere, so it is told where the worker and the backends are.
target_compile_definitions(opconform_gtest PUBLIC OPCONFORM_PROGRAM="$<TARGET_FILE:opconform::opconform>")
add_dependencies(opconform_gtest opconform)
