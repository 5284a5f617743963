find_package(Boost 1.74 REQUIRED CONFIG)
opconform_add_library(oracles PUBLIC opconform_core PRIVATE Eigen3::Eigen Boost::headers)
