# Every folder here is one shipped backend.
file(GLOB backend_lists CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(list ${backend_lists})
  cmake_path(GET list PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()
