target_sources(glc_core PRIVATE adam.c operations.c tape.c weights.c)
target_sources(glc_core PRIVATE gcn.c readouts/each_set.c readouts/kernel_sums.c
               readouts/polynomial.c readouts/roots.c readouts/sorted.c)
