find_package(Python3 3.9 COMPONENTS Interpreter Development.Module QUIET)
if(NOT Python3_FOUND)
  message(STATUS "Skipping the Python backends: no headers of Python 3.9 or later (python3-dev)")
  return()
endif()

set(python_dir ${OPCONFORM_PRIVATE_DIR}/python)

# Copies the script `entry` to `destination`, and the folder `package` to where the worker imports it.
function(opconform_copy_python target entry destination package)
  cmake_path(GET package FILENAME package_name)
  file(GLOB sources CONFIGURE_DEPENDS ${package}/*.py)
  list(TRANSFORM sources REPLACE "^.*/" ${python_dir}/${package_name}/ OUTPUT_VARIABLE copies)
  list(APPEND sources ${entry})
  list(APPEND copies ${destination})
  opconform_ship_copies(${target} "${sources}" "${copies}")
endfunction()

file(GLOB native_sources CONFIGURE_DEPENDS native/*.cpp)
opconform_add_backend(opconform_python_native _native.abi3 ${python_dir}/opconform ${native_sources})
# The limited API, and no libpython: one build serves every interpreter from 3.9 on.
target_compile_definitions(opconform_python_native PRIVATE Py_LIMITED_API=0x03090000)
target_include_directories(opconform_python_native SYSTEM PRIVATE ${Python3_INCLUDE_DIRS})
if(OPCONFORM_SANITIZE)
  # An interpreter cannot load AddressSanitizer late, so it gets a plain copy of the worker.
  target_sources(opconform_python_native PRIVATE
    $<TARGET_PROPERTY:opconform_worker,SOURCES> $<TARGET_PROPERTY:opconform_wire,SOURCES>)
  target_include_directories(opconform_python_native PRIVATE ${PROJECT_SOURCE_DIR})
else()
  target_link_libraries(opconform_python_native PRIVATE opconform_worker)
endif()
# The library under test must get its own libstdc++, which may be newer, and no symbol of ours.
target_link_options(opconform_python_native PRIVATE
  -static-libstdc++ -static-libgcc
  LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/native/exports.map)

opconform_copy_python(opconform_backend_python
  ${CMAKE_CURRENT_SOURCE_DIR}/worker.py ${python_dir}/worker.py ${CMAKE_CURRENT_SOURCE_DIR}/opconform)
add_dependencies(opconform_backend_python opconform_python_native)

# A shipped backend in Python is a folder with `<name>_backend.py` and the package `opconform_<name>`.
foreach(name torch paddle paddle2onnx)
  set(folder ${PROJECT_SOURCE_DIR}/backends/${name})
  opconform_copy_python(opconform_backend_${name}
    ${folder}/${name}_backend.py ${OPCONFORM_BACKEND_DIR}/${name}.py ${folder}/opconform_${name})
  add_dependencies(opconform_backend_${name} opconform_backend_python)
endforeach()
add_dependencies(opconform_backend_paddle2onnx opconform_backend_paddle)
