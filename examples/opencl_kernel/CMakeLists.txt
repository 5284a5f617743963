find_package(OpenCL REQUIRED)
opconform_add_backend(example_opencl_kernel opencl_kernel ${PROJECT_BINARY_DIR}/examples backend.cpp)
target_link_libraries(example_opencl_kernel PRIVATE OpenCL::OpenCL)
