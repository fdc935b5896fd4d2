/* A family's forms, and a bench for each thread that may work on them. */
#ifndef GLC_SOLVE_TEAM_H
#define GLC_SOLVE_TEAM_H

#include "solve/bench.h"

/* Starts as {0}. */
typedef struct glc_team {
    glc_pool pool;
    const glc_options *options;
    glc_family_form *forms; /* [GLC_FORMS]; NULL until it is gathered */
    glc_bench *benches;     /* by thread number */
    glc_bench *shared;      /* for one instance at a time, on all the threads */
    int bench_count;
} glc_team;

/* Borrows the arguments, and presolves if `reduce`. */
glc_code glc_team_gather(glc_team *team, const glc_sparse *a, const glc_shape *shape, bool reduce,
                         const glc_options *options, glc_error *err);

void glc_team_dismiss(glc_team *team);

#endif
