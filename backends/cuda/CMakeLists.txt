find_package(CUDAToolkit 12 QUIET)
if(NOT CUDAToolkit_FOUND)
  message(STATUS "Skipping the cuda backend: no CUDA toolkit of version 12 or later")
  return()
endif()

# Only the toolkit's headers are used. Its libraries and the driver are loaded at run time.
opconform_add_backend(opconform_backend_cuda cuda ${OPCONFORM_BACKEND_DIR} backend.cpp vendor.cpp)
target_include_directories(opconform_backend_cuda SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})
target_link_libraries(opconform_backend_cuda PRIVATE opconform_device)
