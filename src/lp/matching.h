/* The linear assignment problem, by shortest augmenting paths (Jonker and Volgenant, 1987). */
#ifndef GLC_LP_MATCHING_H
#define GLC_LP_MATCHING_H

#include "base/pool.h"

/* Room to give each job its own worker, in time jobs^2 workers. */
typedef struct glc_matcher {
    int32_t jobs, workers; /* no fewer workers than jobs */
    double *price, *distance;
    int32_t *job_of, *reached_from, *queue;
} glc_matcher;

glc_code glc_matcher_reserve(glc_pool *pool, int32_t jobs, int32_t workers, glc_matcher *matcher,
                             glc_error *err);

/* Finds the least sum of cost[jobs][workers], whose sums must all be finite. */
void glc_match(const glc_matcher *matcher, const double *cost, int32_t *worker_of);

#endif
