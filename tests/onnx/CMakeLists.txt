# The full library has ONNX's own schemas, which check the nodes that we build.
target_link_libraries(onnx_model_builder_test PRIVATE opconform_onnx onnx)
add_dependencies(onnx_node_vectors_test example_c_backend)

if(TARGET opconform_backend_onnxruntime)
  add_library(copy_provider MODULE copy_provider.cpp)
  target_include_directories(copy_provider SYSTEM PRIVATE ${ONNXRUNTIME_INCLUDE_DIR})
  target_compile_definitions(copy_provider PRIVATE ORT_API_MANUAL_INIT)
  set_target_properties(copy_provider PROPERTIES
    PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${OPCONFORM_TEST_BACKEND_DIR})
  opconform_add_backend(saboteur saboteur ${OPCONFORM_TEST_BACKEND_DIR} saboteur_backend.cpp)
  target_link_libraries(saboteur PRIVATE ${CMAKE_DL_LIBS})
  add_dependencies(backends_onnxruntime_test copy_provider saboteur opconform_backend_onnxruntime)
  add_dependencies(onnx_catalog_test opconform_backend_onnxruntime)
endif()
