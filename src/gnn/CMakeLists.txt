# The reverse-mode core; GLCNet; its training; the network for plain graphs, and its readouts.
target_sources(glc_core PRIVATE adam.c operations.c tape.c weights.c)
target_sources(glc_core PRIVATE bipartite.c group.c loss.c net.c refinement.c rounds.c)
target_sources(glc_core PRIVATE classroom.c course.c pupil.c sizing.c trainer.c training.c)
target_sources(glc_core PRIVATE gcn.c readouts/each_set.c readouts/kernel_sums.c
               readouts/polynomial.c readouts/roots.c readouts/sorted.c)
