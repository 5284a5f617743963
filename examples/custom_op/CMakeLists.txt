cmake_minimum_required(VERSION 3.25)
project(my_ops C CXX)

find_package(opconform REQUIRED)
opconform_add_runner(my_conform bias_gelu_residual.cpp soft_cap.cpp)

add_library(my_kernels MODULE kernels.c)
target_link_libraries(my_kernels PRIVATE opconform::abi m)
