target_sources(glc_core PRIVATE matrix.c)
