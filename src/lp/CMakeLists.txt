target_sources(glc_core PRIVATE family.c results.c)
add_subdirectory(generate)
