add_library(opconform_abi INTERFACE)
target_include_directories(opconform_abi INTERFACE
  $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}> $<INSTALL_INTERFACE:include>)
add_library(opconform::abi ALIAS opconform_abi)
set_target_properties(opconform_abi PROPERTIES EXPORT_NAME abi)
