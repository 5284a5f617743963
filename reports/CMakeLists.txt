opconform_add_library(reports PUBLIC opconform_core PRIVATE nlohmann_json::nlohmann_json)
# GCC 12 sees an overlap in "literal" + std::string that is not there. Users of this library join
# text in the same way.
target_compile_options(opconform_reports PUBLIC $<$<CXX_COMPILER_ID:GNU>:-Wno-restrict>)
