cmake_minimum_required(VERSION 3.25)
project(my_tests C CXX)

find_package(opconform REQUIRED COMPONENTS gtest)

add_library(my_tested_backend MODULE ../c_backend/backend.c)
target_link_libraries(my_tested_backend PRIVATE opconform::abi m)

add_executable(example_gtest main.cpp)
target_link_libraries(example_gtest PRIVATE opconform::gtest)
target_compile_definitions(example_gtest PRIVATE MYLIB="$<TARGET_FILE:my_tested_backend>")
add_dependencies(example_gtest my_tested_backend)

enable_testing()
include(GoogleTest)
gtest_discover_tests(example_gtest DISCOVERY_MODE PRE_TEST PROPERTIES ENVIRONMENT RC_PARAMS=seed=1)
