target_sources(glc_core PRIVATE adam.c operations.c tape.c weights.c)
