find_package(Protobuf REQUIRED GLOBAL)
find_package(ONNX REQUIRED CONFIG GLOBAL)

opconform_add_library(onnx PUBLIC opconform_abi onnx_proto PRIVATE fmt::fmt-header-only)
set_target_properties(opconform_onnx PROPERTIES
  POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden)
