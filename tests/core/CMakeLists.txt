target_link_libraries(core_values_test PRIVATE Eigen3::Eigen)
