target_sources(glc_core PRIVATE cpu.c cpu_operators.c)
