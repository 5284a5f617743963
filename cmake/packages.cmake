# What `cpack` makes: a Debian package and a tarball, of all that `cmake --install` installs.
set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Property-based conformance tests of tensor-op kernels")
set(CPACK_PACKAGE_DESCRIPTION
  "Finds which tensor kernels are wrong, and the smallest input that shows it.")
set(CPACK_PACKAGE_CONTACT "The opconform project" CACHE STRING "The package's maintainer")
set(CPACK_PACKAGE_FILE_NAME opconform-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_VERBATIM_VARIABLES ON)

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "python3-numpy")
# For a user's own specs and GoogleTest programs.
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "cmake, g++, libfmt-dev, libgtest-dev, libonnx-dev, \
libprotobuf-dev, libpugixml-dev, librapidcheck-dev, libxxhash-dev")
include(CPack)
