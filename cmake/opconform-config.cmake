# find_package(opconform [COMPONENTS abi|cli|gtest]). Each component includes those before it.
#
#   abi     opconform::abi, the headers of a backend, and opconform::opconform, the program
#   cli     opconform_add_runner() and opconform::cli; the default
#   gtest   opconform::gtest
include(CMakeFindDependencyMacro)

if(NOT opconform_FIND_COMPONENTS)
  set(opconform_FIND_COMPONENTS cli)
  set(opconform_FIND_REQUIRED_cli TRUE)
endif()
foreach(opconform_component ${opconform_FIND_COMPONENTS})
  if(EXISTS ${CMAKE_CURRENT_LIST_DIR}/opconform-${opconform_component}.cmake)
    set(opconform_${opconform_component}_FOUND TRUE)
  elseif(opconform_FIND_REQUIRED_${opconform_component})
    set(opconform_FOUND FALSE)
    set(opconform_NOT_FOUND_MESSAGE "It has no component '${opconform_component}'. There are abi, \
cli and, if it was built with GoogleTest, gtest.")
    return()
  endif()
endforeach()

include(${CMAKE_CURRENT_LIST_DIR}/opconform-abi.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/opconform-runner.cmake)

if(opconform_cli_FOUND OR opconform_gtest_FOUND)
  find_dependency(fmt)
  find_dependency(rapidcheck)
  find_dependency(Threads)
  find_dependency(pugixml)
  find_dependency(Protobuf)
  find_dependency(ONNX CONFIG)
  include(${CMAKE_CURRENT_LIST_DIR}/opconform-cli.cmake)
endif()

if(opconform_gtest_FOUND)
  if(NOT TARGET GTest::gtest)
    find_dependency(GTest)
  endif()
  include(${CMAKE_CURRENT_LIST_DIR}/opconform-gtest.cmake)
endif()
