# Only headers are needed to build: the library under test is chosen when a run starts.
# This header came with 1.23, the first release that can load plugin execution providers.
find_path(ONNXRUNTIME_INCLUDE_DIR onnxruntime_ep_c_api.h
  PATH_SUFFIXES onnxruntime onnxruntime/core/session)
if(NOT ONNXRUNTIME_INCLUDE_DIR)
  message(STATUS "The onnxruntime backend is left out. It needs the headers of "
    "ONNX Runtime 1.23 or later: install that or conda-forge's onnxruntime-cpp, and add its "
    "prefix to CMAKE_PREFIX_PATH")
  return()
endif()
find_library(ONNXRUNTIME_LIBRARY onnxruntime)

opconform_add_backend(opconform_onnxruntime_adapter onnxruntime-adapter ${OPCONFORM_PRIVATE_DIR}
  adapter.cpp element_types.cpp fenced_heap.cpp node_runner.cpp options.cpp provider.cpp
  runtime.cpp script.cpp session_cache.cpp)
target_link_libraries(opconform_onnxruntime_adapter PRIVATE opconform_onnx fmt::fmt-header-only)
target_include_directories(opconform_onnxruntime_adapter SYSTEM PRIVATE ${ONNXRUNTIME_INCLUDE_DIR})
target_compile_definitions(opconform_onnxruntime_adapter PRIVATE ORT_API_MANUAL_INIT)

opconform_add_backend(opconform_backend_onnxruntime onnxruntime ${OPCONFORM_BACKEND_DIR} loader.cpp)
add_dependencies(opconform_backend_onnxruntime opconform_onnxruntime_adapter)
target_include_directories(opconform_backend_onnxruntime PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(opconform_backend_onnxruntime PRIVATE ${CMAKE_DL_LIBS})
if(NOT OPCONFORM_SANITIZE)
  target_link_options(opconform_backend_onnxruntime PRIVATE
    -static-libstdc++ -static-libgcc LINKER:--exclude-libs,ALL)
endif()
target_compile_definitions(opconform_backend_onnxruntime PRIVATE
  ADAPTER_FILE="$<TARGET_FILE_NAME:opconform_onnxruntime_adapter>"
  LIBRARY_FOUND_BY_CMAKE="$<$<BOOL:${ONNXRUNTIME_LIBRARY}>:${ONNXRUNTIME_LIBRARY}>")
