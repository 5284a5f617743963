find_package(OpenCL REQUIRED)
find_path(OPCONFORM_CLBLAST_INCLUDE_DIR clblast_c.h REQUIRED)

opconform_add_backend(opconform_backend_opencl opencl ${OPCONFORM_BACKEND_DIR} backend.cpp clblast.cpp)
target_include_directories(opconform_backend_opencl SYSTEM PRIVATE ${OPCONFORM_CLBLAST_INCLUDE_DIR})
target_link_libraries(opconform_backend_opencl PRIVATE opconform_device OpenCL::OpenCL)
