cmake_minimum_required(VERSION 3.25)
project(my_backend C)

find_package(opconform REQUIRED COMPONENTS abi)

add_library(example_c_backend MODULE backend.c)
target_link_libraries(example_c_backend PRIVATE opconform::abi m)
set_target_properties(example_c_backend PROPERTIES PREFIX "" OUTPUT_NAME mylib)

enable_testing()
add_test(NAME mylib_conforms
  COMMAND opconform::opconform run --backend $<TARGET_FILE:example_c_backend> --cases 200)
