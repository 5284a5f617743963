add_library(opconform_abi INTERFACE)
target_include_directories(opconform_abi INTERFACE ${CMAKE_CURRENT_SOURCE_DIR})
