find_package(pugixml REQUIRED)

opconform_add_library(reports PUBLIC opconform_core
  PRIVATE $<BUILD_INTERFACE:nlohmann_json::nlohmann_json> pugixml::pugixml)
# GCC 12 sees an overlap in "literal" + std::string that is not there. Users of this library join
# text in the same way.
target_compile_options(opconform_reports PUBLIC $<$<CXX_COMPILER_ID:GNU>:-Wno-restrict>)

# Defines the constant opconform::reports::<name> as the text of the files, one after another.
function(opconform_embed name)
  set(text "")
  foreach(file ${ARGN})
    file(READ ${file} part)
    string(APPEND text "${part}")
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
  endforeach()
  configure_file(embedded.cpp.in ${name}.cpp @ONLY)
  target_sources(opconform_reports PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/${name}.cpp)
endfunction()

opconform_embed(page_frame html/page.html)
opconform_embed(page_style html/page.css)
opconform_embed(page_script html/elements.js html/model.js html/plots.js html/findings.js
  html/heat_map.js html/galleries.js html/page.js)
opconform_embed(script_parts export/script_parts.py)
