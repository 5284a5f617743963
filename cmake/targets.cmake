# How this project's own folders define their targets.

# One library for each folder, from every source in it; the other arguments are what it may use.
function(opconform_add_library name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
  add_library(opconform_${name} STATIC ${sources})
  add_library(opconform::${name} ALIAS opconform_${name})
  set_target_properties(opconform_${name} PROPERTIES EXPORT_NAME ${name})
  target_include_directories(opconform_${name} PUBLIC
    $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}> $<INSTALL_INTERFACE:include/opconform/library>)
  target_link_libraries(opconform_${name} ${ARGN})
  # Nothing reads the exception flags or errno, and keeping them stops loops being vectorised.
  target_compile_options(opconform_${name} PRIVATE -fno-trapping-math -fno-math-errno)
  if(OPCONFORM_SANITIZE)
    set(sanitize -fsanitize=address,undefined)
    # With these checks in place, GCC warns of faults that are not there.
    target_compile_options(opconform_${name} PRIVATE ${sanitize} -fno-sanitize-recover=all -Og -g1 -w)
    target_link_options(opconform_${name} INTERFACE ${sanitize})
  endif()
endfunction()

# What is built into a `directory` within lib/opconform is installed in the same place. The other
# arguments are those of install().
function(opconform_ship directory)
  cmake_path(IS_PREFIX OPCONFORM_PRIVATE_DIR "${directory}" is_shipped)
  if(OPCONFORM_INSTALL AND is_shipped)
    cmake_path(RELATIVE_PATH directory BASE_DIRECTORY ${opconform_BINARY_DIR})
    install(${ARGN} DESTINATION ${directory})
  endif()
endfunction()

# A target that copies each of `sources` to the path at the same place in `copies`, and ships it.
function(opconform_ship_copies target sources copies)
  foreach(source copy IN ZIP_LISTS sources copies)
    add_custom_command(OUTPUT ${copy} DEPENDS ${source}
      COMMAND ${CMAKE_COMMAND} -E copy ${source} ${copy})
    cmake_path(GET copy PARENT_PATH directory)
    opconform_ship(${directory} FILES ${copy})
  endforeach()
  add_custom_target(${target} ALL DEPENDS ${copies})
endfunction()

# A backend is a loadable module that sees the public ABI and nothing else of opconform.
function(opconform_add_backend target file_name directory)
  add_library(${target} MODULE ${ARGN})
  target_link_libraries(${target} PRIVATE opconform_abi)
  set_target_properties(${target} PROPERTIES
    PREFIX "" OUTPUT_NAME ${file_name} LIBRARY_OUTPUT_DIRECTORY ${directory}
    C_VISIBILITY_PRESET hidden CXX_VISIBILITY_PRESET hidden)
  opconform_ship(${directory} TARGETS ${target})
endfunction()
