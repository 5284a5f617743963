opconform_add_library(cli PUBLIC opconform_engine opconform_ops opconform_reports
  PRIVATE opconform_onnx $<BUILD_INTERFACE:CLI11::CLI11>)
target_compile_definitions(opconform_cli PRIVATE OPCONFORM_VERSION="${PROJECT_VERSION}")
add_dependencies(opconform_cli opconform-worker opconform-relay)

add_executable(opconform main.cpp)
add_executable(opconform::opconform ALIAS opconform)
target_link_libraries(opconform PRIVATE opconform_cli)
