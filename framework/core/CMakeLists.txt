find_library(XXHASH_LIBRARY xxhash REQUIRED)
opconform_add_library(core PUBLIC fmt::fmt ${XXHASH_LIBRARY})
