target_sources(glc_core PRIVATE arrays.c attempt.c crew.c engine.c feed.c rays.c solver.c)
