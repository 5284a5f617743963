opconform_add_backend(random_backend random ${OPCONFORM_TEST_BACKEND_DIR}
  backend.cpp generators.cpp variates.cpp)
target_link_libraries(random_backend PRIVATE Eigen3::Eigen)
add_dependencies(random_generators_test random_backend)
