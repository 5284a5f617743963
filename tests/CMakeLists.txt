find_package(GTest REQUIRED)
include(GoogleTest)

# Backends that exist only to be tested against are built here; see test_backend() in support/.
set(OPCONFORM_TEST_BACKEND_DIR ${PROJECT_BINARY_DIR}/test_backends)

file(GLOB support_sources CONFIGURE_DEPENDS support/*.cpp)
add_library(opconform_test_support STATIC ${support_sources})
target_link_libraries(opconform_test_support
  PUBLIC opconform_cli GTest::gtest_main GTest::gmock nlohmann_json::nlohmann_json)
target_compile_definitions(opconform_test_support PRIVATE
  OPCONFORM_SOURCE_DIR="${PROJECT_SOURCE_DIR}" OPCONFORM_BINARY_DIR="${PROJECT_BINARY_DIR}")
# Test code spends its time compiling, not running.
target_compile_options(opconform_test_support PUBLIC -O0)
add_dependencies(opconform_test_support opconform)

# Each <folder>/<name>_test.cpp is the program <folder>_<name>_test. A folder's own CMakeLists.txt,
# if it has one, adds its backends and whatever else its programs need.
file(GLOB test_sources CONFIGURE_DEPENDS */*_test.cpp)
foreach(source ${test_sources})
  string(REGEX REPLACE ".*/([^/]+)/([^/]+)\\.cpp$" "\\1_\\2" target ${source})
  add_executable(${target} ${source})
  target_link_libraries(${target} PRIVATE opconform_test_support)
  set_target_properties(${target} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  gtest_discover_tests(${target} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60
                       PROPERTIES TIMEOUT 900)
endforeach()

file(GLOB test_lists CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(list ${test_lists})
  cmake_path(GET list PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()
