# opconform_add_runner(<name> <spec file>...)
#
# Adds the program <name>: the whole command line, over the catalog and your own specs. Each
# FILE.cpp defines `void add_FILE(opconform::spec::Catalog&)` in the global namespace.
function(opconform_add_runner name)
  if(NOT ARGN)
    message(FATAL_ERROR "opconform_add_runner(${name}) needs at least one spec file")
  endif()
  if(NOT TARGET opconform::cli)
    message(FATAL_ERROR "opconform_add_runner needs find_package(opconform COMPONENTS cli)")
  endif()
  set(declarations "")
  set(calls "")
  foreach(source ${ARGN})
    cmake_path(GET source STEM stem)
    string(MAKE_C_IDENTIFIER add_${stem} function)
    string(APPEND declarations "void ${function}(opconform::spec::Catalog& catalog);\n")
    string(APPEND calls "  ${function}(catalog);\n")
  endforeach()
  set(main ${CMAKE_CURRENT_BINARY_DIR}/${name}_main.cpp)
  configure_file(${CMAKE_CURRENT_FUNCTION_LIST_DIR}/runner_main.cpp.in ${main} @ONLY)

  add_executable(${name} ${ARGN} ${main})
  target_link_libraries(${name} PRIVATE opconform::cli)
  set_source_files_properties(${main} PROPERTIES
    COMPILE_DEFINITIONS OPCONFORM_PROGRAM="$<TARGET_FILE:opconform::opconform>")
  # With no build type, a reference would be many times slower.
  target_compile_options(${name} PRIVATE $<$<CONFIG:>:-O2>)
  if(TARGET opconform_backend_python)
    add_dependencies(${name} opconform_backend_python)
  endif()
endfunction()
