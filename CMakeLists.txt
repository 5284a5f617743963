cmake_minimum_required(VERSION 3.25)
project(opconform VERSION 0.1.0 LANGUAGES C CXX)

option(OPCONFORM_TESTS "Build the tests and examples" ${PROJECT_IS_TOP_LEVEL})
option(OPCONFORM_WORKER_ONLY "Build only the worker, which needs no library, as for another machine" OFF)
option(OPCONFORM_WERROR "Treat compiler warnings as errors" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_COMPILE_WARNING_AS_ERROR ${OPCONFORM_WERROR})
# Contraction would make drawn values and bounds depend on the compiler and the CPU.
add_compile_options(-Wall -Wextra -Wshadow -Wno-missing-field-initializers -ffp-contract=off)

# The program finds the worker and the shipped backends relative to itself.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(OPCONFORM_PRIVATE_DIR ${PROJECT_BINARY_DIR}/lib/opconform)
set(OPCONFORM_BACKEND_DIR ${OPCONFORM_PRIVATE_DIR}/backends)

# One library for each folder, from every source in it; the other arguments are what it may use.
function(opconform_add_library name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
  add_library(opconform_${name} STATIC ${sources})
  target_include_directories(opconform_${name} PUBLIC ${PROJECT_SOURCE_DIR})
  target_link_libraries(opconform_${name} ${ARGN})
endfunction()

# A backend is a loadable module that sees the public ABI and nothing else of opconform.
function(opconform_add_backend target file_name directory)
  add_library(${target} MODULE ${ARGN})
  target_link_libraries(${target} PRIVATE opconform_abi)
  set_target_properties(${target} PROPERTIES
    PREFIX "" OUTPUT_NAME ${file_name} LIBRARY_OUTPUT_DIRECTORY ${directory}
    C_VISIBILITY_PRESET hidden CXX_VISIBILITY_PRESET hidden)
endfunction()

add_subdirectory(framework/abi)
add_subdirectory(framework/wire)
add_subdirectory(framework/worker)
if(OPCONFORM_WORKER_ONLY)
  return()
endif()

find_package(Eigen3 3.4 REQUIRED NO_MODULE)
find_package(fmt REQUIRED)
find_package(nlohmann_json 3.11 REQUIRED)
find_package(rapidcheck REQUIRED)
find_package(CLI11 REQUIRED)
find_package(Threads REQUIRED)

add_subdirectory(framework/relay)
add_subdirectory(framework/core)
add_subdirectory(oracles)
add_subdirectory(generators)
add_subdirectory(framework/spec)
add_subdirectory(ops)
add_subdirectory(framework/engine)
add_subdirectory(reports)
add_subdirectory(framework/cli)
add_subdirectory(framework/gtest)
add_subdirectory(framework/onnx)
add_subdirectory(backends)

if(OPCONFORM_TESTS)
  enable_testing()
  add_subdirectory(examples)
  add_subdirectory(tests)
endif()
