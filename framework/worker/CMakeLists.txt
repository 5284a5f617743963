opconform_add_library(worker PUBLIC opconform_wire)
set_target_properties(opconform_worker PROPERTIES POSITION_INDEPENDENT_CODE ON)

add_executable(opconform-worker main.cpp)
target_link_libraries(opconform-worker PRIVATE opconform_worker ${CMAKE_DL_LIBS})
# With the system's libstdc++ already loaded, a library built against a newer one could not load.
# The sanitizers bring the system's in anyway, and must own `operator new`.
if(NOT OPCONFORM_SANITIZE)
  target_link_options(opconform-worker PRIVATE -static-libstdc++ -static-libgcc)
endif()
set_target_properties(opconform-worker PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${OPCONFORM_PRIVATE_DIR})
opconform_ship(${OPCONFORM_PRIVATE_DIR} TARGETS opconform-worker)
