# scripts/fuzz builds fuzzer.cpp with clang. It is here so that it goes on compiling, and is linted.
add_library(fuzz_readers STATIC readers.cpp fuzzer.cpp)
target_link_libraries(fuzz_readers PUBLIC opconform_cli)
target_compile_options(fuzz_readers PRIVATE -O0)
target_link_libraries(fuzz_readers_test PRIVATE fuzz_readers)
