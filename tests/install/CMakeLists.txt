add_library(manual_reader STATIC reader.cpp)
target_link_libraries(manual_reader PUBLIC opconform_test_support)
opconform_add_backend(opconform_backend_lost_tail lost_tail ${OPCONFORM_TEST_BACKEND_DIR} lost_tail.c)
target_link_libraries(opconform_backend_lost_tail PRIVATE m)
add_dependencies(manual_reader opconform_backend_lost_tail)

target_link_libraries(install_manual_test PRIVATE manual_reader)
target_link_libraries(install_packages_test PRIVATE manual_reader)
add_dependencies(install_manual_test opconform_backend_eigen opconform_backend_python)

# The tests build the sources again. With the same settings, the compiler's cache has every object.
set(settings "")
foreach(name CMAKE_BUILD_TYPE CMAKE_PREFIX_PATH OPCONFORM_WERROR
    CMAKE_C_COMPILER CMAKE_C_COMPILER_LAUNCHER CMAKE_C_FLAGS
    CMAKE_CXX_COMPILER CMAKE_CXX_COMPILER_LAUNCHER CMAKE_CXX_FLAGS)
  string(APPEND settings "set(${name} [==[${${name}}]==] CACHE STRING \"\")\n")
endforeach()
file(WRITE ${CMAKE_CURRENT_BINARY_DIR}/same_settings.cmake "${settings}")
target_compile_definitions(install_packages_test PRIVATE
  COMPILER_IS_CACHED=$<BOOL:${CMAKE_CXX_COMPILER_LAUNCHER}>)
