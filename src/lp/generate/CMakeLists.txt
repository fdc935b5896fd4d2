target_sources(glc_core PRIVATE bipartite.c dense.c dispatch.c multicommodity.c perturb.c prototype.c)
