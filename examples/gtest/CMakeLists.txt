add_executable(example_gtest main.cpp)
target_link_libraries(example_gtest PRIVATE opconform_gtest)
target_compile_definitions(example_gtest PRIVATE MYLIB="$<TARGET_FILE:example_c_backend>")
add_dependencies(example_gtest example_c_backend)

include(GoogleTest)
gtest_discover_tests(example_gtest DISCOVERY_MODE PRE_TEST PROPERTIES ENVIRONMENT RC_PARAMS=seed=1)
