# The kernels and launch logic that the opencl and cuda backends share.
find_file(OPCONFORM_PHILOX_HEADER Random123/philox.h REQUIRED)

# Preprocessed here, Random123's generator is plain C that needs no headers where the kernels run.
set(philox ${CMAKE_CURRENT_BINARY_DIR}/philox.cl)
execute_process(
  COMMAND ${CMAKE_C_COMPILER} -E -P -undef -nostdinc -x c -D__OPENCL_VERSION__=120
          -DR123_STATIC_INLINE=FUNCTION "-DR123_FORCE_INLINE(declaration)=declaration"
          -DR123_USE_PHILOX_64BIT=0 ${OPCONFORM_PHILOX_HEADER} -o ${philox}
  COMMAND_ERROR_IS_FATAL ANY)

file(GLOB kernel_files CONFIGURE_DEPENDS kernels/*.cl kernels/*.h)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${kernel_files})
set(embedded_files "")
foreach(path ${kernel_files} ${philox})
  cmake_path(GET path FILENAME name)
  file(READ ${path} text)
  string(APPEND embedded_files "{\"${name}\", R\"kernel_text(${text})kernel_text\"},\n")
endforeach()
configure_file(embedded_files.cpp.in embedded_files.cpp @ONLY)

opconform_add_library(device PUBLIC opconform_abi fmt::fmt ${CMAKE_DL_LIBS})
target_sources(opconform_device PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/embedded_files.cpp)
target_compile_definitions(opconform_device PUBLIC OPCONFORM_KERNELS_VERSION="${PROJECT_VERSION}")
set_target_properties(opconform_device PROPERTIES
  POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden)
