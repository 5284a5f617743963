file(GLOB sources CONFIGURE_DEPENDS *.cpp)
opconform_add_backend(opconform_backend_eigen eigen ${OPCONFORM_BACKEND_DIR} ${sources})
target_link_libraries(opconform_backend_eigen PRIVATE Eigen3::Eigen fmt::fmt)
# known.json describes Eigen's release code, whatever the build type of the rest.
target_compile_definitions(opconform_backend_eigen PRIVATE EIGEN_NO_DEBUG)
target_compile_options(opconform_backend_eigen PRIVATE -O2)
