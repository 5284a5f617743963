# Every folder here is one shipped backend.
if(OPCONFORM_COMPILED_BACKENDS)
  file(GLOB backend_lists CONFIGURE_DEPENDS */CMakeLists.txt)
  foreach(list ${backend_lists})
    cmake_path(GET list PARENT_PATH folder)
    add_subdirectory(${folder})
  endforeach()
else()
  add_subdirectory(python)
endif()

# torch/known.json is shipped as `--known torch`, and torch/known-cuda.json as `--known torch-cuda`.
file(GLOB known_files CONFIGURE_DEPENDS */known*.json)
list(TRANSFORM known_files REPLACE "^.*/([^/]+)/known([^/]*)$" "\\1\\2" OUTPUT_VARIABLE copies)
list(TRANSFORM copies PREPEND ${OPCONFORM_PRIVATE_DIR}/known/)
opconform_ship_copies(opconform_known_findings "${known_files}" "${copies}")
add_dependencies(opconform_cli opconform_known_findings)
