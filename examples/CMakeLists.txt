# An example that is a whole project finds the targets of this build, as under FetchContent.
file(TOUCH ${CMAKE_FIND_PACKAGE_REDIRECTS_DIR}/opconform-config.cmake)

file(GLOB example_lists CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(list ${example_lists})
  cmake_path(GET list PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()
