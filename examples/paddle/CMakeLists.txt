add_executable(opconform-paddle main.cpp)
target_link_libraries(opconform-paddle PRIVATE opconform_cli)
