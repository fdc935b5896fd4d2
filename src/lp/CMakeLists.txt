target_sources(glc_core PRIVATE family.c results.c)
