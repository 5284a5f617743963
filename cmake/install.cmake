# All that is installed outside lib/opconform. The folders are fixed, and not GNUInstallDirs',
# because the program finds its files at ../lib/opconform.
include(CMakePackageConfigHelpers)
set(package_dir lib/cmake/opconform)

# Each export is a component of the CMake package, so that a user needs the libraries of no other.
install(TARGETS opconform opconform_abi EXPORT opconform-abi RUNTIME DESTINATION bin)
install(DIRECTORY framework/abi/opconform DESTINATION include)
set(components abi cli)

set(libraries cli core engine generators onnx ops oracles reports spec wire)
list(TRANSFORM libraries PREPEND opconform_)
install(TARGETS ${libraries} EXPORT opconform-cli ARCHIVE DESTINATION lib/opconform/static)
install(DIRECTORY generators ops oracles reports DESTINATION include/opconform/library
  FILES_MATCHING PATTERN *.hpp)
install(DIRECTORY framework/cli framework/core framework/engine framework/gtest framework/spec
  framework/wire DESTINATION include/opconform/library/framework
  FILES_MATCHING PATTERN *.hpp PATTERN commands EXCLUDE)

if(TARGET opconform_gtest)
  install(TARGETS opconform_gtest EXPORT opconform-gtest ARCHIVE DESTINATION lib/opconform/static)
  list(APPEND components gtest)
endif()

foreach(component ${components})
  install(EXPORT opconform-${component} NAMESPACE opconform:: DESTINATION ${package_dir})
endforeach()
write_basic_package_version_file(opconform-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES cmake/opconform-config.cmake cmake/opconform-runner.cmake cmake/runner_main.cpp.in
  ${PROJECT_BINARY_DIR}/opconform-config-version.cmake DESTINATION ${package_dir})

install(FILES CHANGELOG.md LICENSE README.md DESTINATION share/doc/opconform)
install(DIRECTORY docs examples DESTINATION share/doc/opconform
  PATTERN __pycache__ EXCLUDE PATTERN build EXCLUDE)
