opconform_add_library(ops PUBLIC opconform_spec)

# Each <family>/<name>.cpp defines add_<name>(), so a new op touches no other file. What a family
# shares is in sources that have a header beside them.
file(GLOB sources CONFIGURE_DEPENDS */*.cpp)
foreach(source ${sources})
  cmake_path(REPLACE_EXTENSION source .hpp OUTPUT_VARIABLE header)
  if(NOT EXISTS ${header})
    cmake_path(GET source STEM name)
    string(APPEND declarations "void add_${name}(spec::Catalog& catalog);\n")
    string(APPEND calls "  add_${name}(catalog);\n")
  endif()
endforeach()
configure_file(builtin.cpp.in builtin.cpp @ONLY)
target_sources(opconform_ops PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/builtin.cpp)
