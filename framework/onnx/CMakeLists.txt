find_package(Protobuf QUIET GLOBAL)
find_package(ONNX QUIET CONFIG GLOBAL)
if(NOT Protobuf_FOUND OR NOT ONNX_FOUND)
  message(STATUS "ONNX support is left out: install libonnx-dev and libprotobuf-dev")
  return()
endif()

opconform_add_library(onnx PUBLIC opconform_abi onnx_proto PRIVATE fmt::fmt-header-only)
set_target_properties(opconform_onnx PROPERTIES
  POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden)
