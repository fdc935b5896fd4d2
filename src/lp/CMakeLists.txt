target_sources(glc_core PRIVATE checker.c family.c matching.c nudge.c results.c rounding.c shape.c)
add_subdirectory(generate)
add_subdirectory(presolve)
