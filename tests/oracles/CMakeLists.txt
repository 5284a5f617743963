find_library(MPFR_LIBRARY mpfr REQUIRED)
target_link_libraries(oracles_mpfr_test PRIVATE ${MPFR_LIBRARY})
