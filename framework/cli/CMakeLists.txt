opconform_add_library(cli PUBLIC opconform_engine opconform_ops opconform_reports
  PRIVATE opconform_onnx CLI11::CLI11)
target_compile_definitions(opconform_cli PRIVATE OPCONFORM_VERSION="${PROJECT_VERSION}")
add_dependencies(opconform_cli opconform-worker opconform-relay)

add_executable(opconform main.cpp)
target_link_libraries(opconform PRIVATE opconform_cli)
