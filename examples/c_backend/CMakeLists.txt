opconform_add_backend(example_c_backend mylib ${CMAKE_CURRENT_BINARY_DIR} backend.c)
target_link_libraries(example_c_backend PRIVATE m)
