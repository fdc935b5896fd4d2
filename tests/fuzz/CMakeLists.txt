# Every build compiles the harness, so that it keeps up. Only that of tools/fuzz can link it.
add_library(glc_fuzz_harness OBJECT edits.c harness.c table.c)
target_link_libraries(glc_fuzz_harness PUBLIC glc_test_program)

add_executable(fuzz EXCLUDE_FROM_ALL)
target_link_libraries(fuzz PRIVATE glc_fuzz_harness)
target_link_options(fuzz PRIVATE -fsanitize=fuzzer)
