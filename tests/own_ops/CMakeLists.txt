opconform_add_runner(mistaken_runner mistakes.cpp)
target_compile_options(mistaken_runner PRIVATE -O0)
# Away from bin, as a user's runner is.
set_target_properties(mistaken_runner PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
opconform_add_backend(opconform_backend_copying copying ${OPCONFORM_TEST_BACKEND_DIR} copying.c)
add_dependencies(own_ops_runner_test mistaken_runner opconform_backend_copying my_conform my_kernels)
