target_sources(glc_core PRIVATE shape.c splitting.c standard.c)
