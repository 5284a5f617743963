add_executable(opconform-relay main.cpp complaints.cpp launched_worker.cpp)
target_link_libraries(opconform-relay PRIVATE opconform_wire)
set_target_properties(opconform-relay PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${OPCONFORM_PRIVATE_DIR})
opconform_ship(${OPCONFORM_PRIVATE_DIR} TARGETS opconform-relay)
