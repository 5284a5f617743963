opconform_add_library(oracles PUBLIC opconform_core PRIVATE Eigen3::Eigen)
