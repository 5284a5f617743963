find_package(Boost 1.74 REQUIRED CONFIG)
opconform_add_library(oracles PUBLIC opconform_core
  PRIVATE $<BUILD_INTERFACE:Eigen3::Eigen> $<BUILD_INTERFACE:Boost::headers>)
set_source_files_properties(vector_math.cpp PROPERTIES COMPILE_OPTIONS -ffast-math)
