target_sources(glc_core PRIVATE checker.c family.c matching.c mend.c nudge.c ray.c results.c rounding.c shape.c)
add_subdirectory(generate)
add_subdirectory(presolve)
