find_library(XXHASH_LIBRARY xxhash REQUIRED)
opconform_add_library(core PUBLIC fmt::fmt $<BUILD_INTERFACE:${XXHASH_LIBRARY}>
  $<INSTALL_INTERFACE:xxhash>)
# Much of the oracles is in headers, so a user's specs need these too.
target_compile_features(opconform_core INTERFACE cxx_std_20)
target_compile_options(opconform_core INTERFACE -ffp-contract=off)
